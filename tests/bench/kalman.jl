# A Kalman filter with 120 states, of which 40 sums are observed.
using LinearAlgebra, Random

function track(steps)
    Random.seed!(1)
    motion, sensor = 0.9 * Matrix(qr(randn(120, 120)).Q), randn(40, 120)
    state, covariance = zeros(120), Matrix(1.0I, 120, 120)
    for _ in 1:steps
        covariance = motion * covariance * motion' + (1 + rand()) * I
        gain = covariance * sensor' / (sensor * covariance * sensor' + I)
        state = motion * state + gain * (randn(40) - sensor * motion * state)
        covariance -= gain * sensor * covariance
    end
    return norm(state)
end

println(track(5000))
