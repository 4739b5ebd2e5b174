# A parametric bootstrap of a regression, with MASS drawing the predictors.
set.seed(1)
covariance <- 0.6^abs(outer(1:40, 1:40, "-"))
truth <- rnorm(40)
estimates <- replicate(2000, {
  x <- MASS::mvrnorm(300, numeric(40), covariance)
  y <- x %*% truth + rnorm(300)
  solve(crossprod(x), crossprod(x, y))[1]
})
print(sd(estimates))
