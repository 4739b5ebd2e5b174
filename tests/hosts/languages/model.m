% Each part is run by its name: octave model.m PART
rand("seed", 2); weights = rand(120) + 120 * eye(120); state = rand(120, 1);

function y = apply(w, x)
  y = w * x;  % site: function
end

function finish()
  apply(ones(9), ones(9));
end

switch argv(){1}
  case "lines"
    square = @(x) x * x;  % site: anonymous
    for step = 1:12
      squared = weights * weights;  % site: invariant
      other = rand(30, 120) * weights;  % site: fresh
      state = 120 * (weights \ state);  % site: solve
      square(rand(120));  % site: anonymous caller
      apply(weights, rand(120));  % site: caller
    end
  case "library"
    for step = 1:12
      transition = expm(weights / 200);  % site: library
    end
  case "columns"
    history = rand(120);
    for width = 20:60
      projected = history(:, 1:width)' * weights;  % site: columns
    end
  case "trouble"
    atexit("finish");
    try
      unwind_protect
        guard = onCleanup(@finish); clear guard;
        error("no");
      unwind_protect_cleanup
        finish();
      end_unwind_protect
    catch
      finish();
    end
end
disp(num2hex(sum(state)))
