# Fits a Gaussian process to 1,200 points by maximum likelihood.
set.seed(1)
places <- matrix(runif(2400), 1200)
heights <- sin(6 * places[, 1]) * cos(4 * places[, 2]) + rnorm(1200, sd = 0.1)
distances <- as.matrix(dist(places))^2
deviance <- function(p) {
  factor <- chol(exp(-distances / exp(p[1])) + diag(exp(p[2]), 1200))
  2 * sum(log(diag(factor))) + sum(backsolve(factor, heights, transpose = TRUE)^2)
}
print(exp(optim(c(0, 0), deviance)$par))
