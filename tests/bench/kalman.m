% A Kalman filter with 120 states, of which 40 sums are observed.
randn("seed", 1);
rand("seed", 1);
motion = 0.9 * orth(randn(120));
sensor = randn(40, 120);
state = zeros(120, 1);
covariance = eye(120);
for step = 1:5000
  covariance = motion * covariance * motion' + (1 + rand()) * eye(120);
  gain = covariance * sensor' / (sensor * covariance * sensor' + eye(40));
  state = motion * state + gain * (randn(40, 1) - sensor * motion * state);
  covariance -= gain * sensor * covariance;
end
printf("%.15g\n", norm(state));
