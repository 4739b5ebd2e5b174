% Runs the tests in Octave's own functions, seeded, and prints their outcomes and a digest of each
% value that they assert something about.
%
%     octave-cli tests.m FUNCTION...

global octaves_assert
octaves_assert = @assert;

function assert(observed, varargin)
    global octaves_assert
    if isfloat(observed)
        values = full(observed(:));
        disp(hash("md5", num2hex([real(values); imag(values)])(:)'));
    end
    octaves_assert(observed, varargin{:});
end

for name = argv()'
    rand("state", 1);
    randn("state", 1);
    [passed, total] = test(name{1}, "quiet", stdout);
    if total == 0
        error("%s has no tests", name{1});
    end
    printf("%s: %d of %d passed\n", name{1}, passed, total);
end
