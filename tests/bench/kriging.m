% Fits a Gaussian process to 1,200 points by maximum likelihood.
rand("seed", 1);
randn("seed", 1);
x = rand(1200, 1);
y = rand(1200, 1);
heights = sin(6 * x) .* cos(4 * y) + 0.1 * randn(1200, 1);
distances = (x - x') .^ 2 + (y - y') .^ 2;
deviance_of = @(factor) 2 * sum(log(diag(factor))) + sumsq(factor' \ heights);
deviance = @(p) deviance_of(chol(exp(-distances / exp(p(1))) + exp(p(2)) * eye(1200)));
disp(exp(fminsearch(deviance, [0, 0])));
