# Runs the examples in the docstrings of these functions of LinearAlgebra, and prints all digits.
#
#     julia examples.jl FUNCTION...

using LinearAlgebra, Random

# A statement starts at a prompt, and goes on over the lines that are indented as far.
const STATEMENT = r"^julia> (.*(?:\n {7}.*)*)"m

function docstrings(name)
    binding = Docs.Binding(LinearAlgebra, Symbol(name))
    documented = Docs.meta(LinearAlgebra)[binding]
    [join(documented.docs[signature].text) for signature in documented.order]
end

# A factorization's plain form would show work space that LAPACK never fills in.
displayed(value) = repr("text/plain", value; context = :compact => false)

for name in ARGS, text in docstrings(name)
    Random.seed!(1)
    scope = Module()
    Core.eval(scope, :(using LinearAlgebra))
    for statement in eachmatch(STATEMENT, text)
        try
            value = include_string(scope, statement[1])
            println(name, ": ", Base.invokelatest(displayed, value))
        catch error
            println(name, " throws ", nameof(typeof(error isa LoadError ? error.error : error)))
        end
    end
end
