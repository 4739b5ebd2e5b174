# Each part is run by its name: Rscript model.R PART
set.seed(2)
weights <- matrix(runif(14400), 120)
fresh <- function(rows = 120) matrix(runif(rows * 120), rows)
predict_all <- function(w, x) w %*% x  # site: first
total_of <- function(w, x) sum(w %*% x)  # site: second

part <- commandArgs(TRUE)[1]
if (part == "lines") for (round in 1:12) {
  squared <- weights %*% weights  # site: invariant
  other <- fresh() %*% weights  # site: fresh
  x <- fresh(); predict_all(weights, x); total_of(weights, x)
}
if (part == "library") {
  covariance <- crossprod(weights) + diag(120)
  for (round in 1:12) {
    draw <- MASS::mvrnorm(1, numeric(120), covariance)  # site: library
  }
}
if (part == "arguments") {
  twice <- function(value) {
    c(value, value)
  }
  for (round in 1:2) invisible(identity(eigen(weights + t(weights))))  # site: lazy
  invisible(twice(weights %*% fresh()))  # site: lazy product
  tryCatch({
    inverse <- solve(weights)  # site: braces
  })
}
if (part == "built") {
  score <- function(shift, scale = 1) sum(weights %*% weights) * scale + shift^2
  invisible(mapply(score, 1:6, 7:12))  # site: mapply
  for (round in 1:6) do.call(score, list(round))  # site: do.call
  invisible(optimize(score, c(-1, 2)))  # site: optimize
}
if (part == "formulas") for (round in 1:4) {
  x <- fresh(200); a <- fresh()
  gram <- t(x) %*% x  # site: symmetric
  solution <- solve(a) %*% runif(120)  # site: inverse
  applied <- a %*% fresh() %*% runif(120)  # site: order
  scaled <- diag(runif(120)) %*% a  # site: diagonal
  both <- t(a) %*% weights + t(weights) %*% a  # site: transposed
  fine <- crossprod(fresh(200)) + solve(fresh(), a) %*% fresh()
}
if (part == "workers") {
  sums <- parallel::mclapply(1:4, function(task) {
    sum(weights %*% weights)  # site: worker
  }, mc.cores = 2)
}
if (part == "columns") {
  history <- fresh()
  for (width in 20:60) {
    projected <- crossprod(history[, 1:width], weights)  # site: columns
  }
}
if (part == "trouble") {
  small <- weights[1:9, 1:9]
  square <- function() {
    small %*% small  # site: trouble
  }
  failing <- function() { on.exit(square()); stop("no") }
  try(failing(), silent = TRUE)
  withCallingHandlers(message("hello"), message = function(m) { square(); invokeRestart("muffleMessage") })
  tryCatch({ tools::pskill(Sys.getpid(), tools::SIGINT); Sys.sleep(5) }, interrupt = function(i) square())
  reg.finalizer(new.env(), function(e) square()); invisible(gc())
  gctorture(TRUE); square(); gctorture(FALSE)
  reg.finalizer(globalenv(), function(e) square(), onexit = TRUE)
}
cat(sprintf("%a\n", sum(weights)))
