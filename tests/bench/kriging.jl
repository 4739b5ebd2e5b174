# Fits a Gaussian process to 900 points by maximum likelihood, on a grid.
using LinearAlgebra, Random

function fit(count)
    Random.seed!(1)
    x, y = rand(count), rand(count)
    heights = sin.(6x) .* cos.(4y) + 0.1 * randn(count)
    distances = (x .- x') .^ 2 + (y .- y') .^ 2
    function deviance(range, noise)
        factor = cholesky(exp.(-distances / range) + noise * I)
        return logdet(factor) + dot(heights, factor \ heights)
    end
    return minimum((deviance(r, n), r, n) for r in 0.05:0.05:0.5, n in 0.002:0.002:0.02)
end

println(fit(900))
