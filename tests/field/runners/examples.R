# Runs the examples of a package's help pages, seeded, and prints all digits of their results.
#
#     Rscript examples.R PACKAGE [TOPIC...]    without topics, every page

local({
    arguments <- commandArgs(trailingOnly = TRUE)
    package <- arguments[1]
    topics <- arguments[-1]
    if (!length(topics)) {
        aliases <- readRDS(system.file("help", "aliases.rds", package = package))
        topics <- names(aliases)[!duplicated(aliases)]
    }

    numbers <- function(value) {
        if (is.double(value)) as.double(unclass(value))
        else if (is.list(value)) unlist(lapply(unclass(value), numbers), use.names = FALSE)
    }

    pdf(NULL)
    for (topic in topics) {
        set.seed(1)
        # A few work only at the prompt. Their errors are compared as output.
        try(suppressWarnings(example(topic, package, character.only = TRUE, ask = FALSE)),
            outFile = stdout())
        # An example prints a few digits, if any, so its variables go to a file in full.
        output <- file("values", "ab")
        for (name in ls(globalenv())) writeBin(as.double(numbers(get(name, globalenv()))), output)
        close(output)
        rm(list = ls(globalenv()), envir = globalenv())
    }
})
