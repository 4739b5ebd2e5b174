# Each part is run by its name: julia model.jl PART
using LinearAlgebra, Random
Random.seed!(2)
const weights = rand(120, 120)

@inline square(x) = x * x  # site: inlined

function step(w)
    squared = square(w)  # site: invariant
    other = rand(120, 120) * w  # site: fresh
    return squared[1] + other[1]
end

function lines()
    total = sum(_ -> step(weights), 1:20)  # site: caller
    return total + 1
end

function library()
    for _ in 1:12
        pinv(weights)  # site: library
    end
end

function tasks()
    Threads.@threads for _ in 1:8
        GC.gc(false)
        weights * weights  # site: thread
    end
    @sync for _ in 1:6
        Threads.@spawn (yield(); weights * weights)  # site: task
    end
end

function trouble()
    atexit(() -> square(weights))
    finalizer(_ -> square(weights), Ref(0))
    try
        error("no")
    catch
        square(weights)
    end
    GC.gc()
end

getfield(Main, Symbol(ARGS[1]))()
last = weights' * rand(120, 5)  # site: top level
println(bitstring(sum(last)))
