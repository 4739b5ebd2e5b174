% Each round squares one matrix, multiplies new rows by it, and solves with it.
rand("seed", 2);
system = 400 * eye(400) + rand(400);
field = rand(400, 1);
for round = 1:500
  square = system * system;
  probes = rand(20, 400) * system;
  field = system \ (400 * field);
end
printf("%.15g\n", sum(field) + square(1) + probes(1));
