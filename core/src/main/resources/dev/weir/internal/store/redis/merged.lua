-- A run of acquisitions on one key. Operands: their number, their sum as a request, and then each
-- request. Answer: the sum's and, only if that did not fit, each one's.
local acquire = use('acquire')
local REQUEST_BYTES = 10

return function(key, _, position)
  local count, sum = struct.unpack('>I2', ARGV[1], position)
  local answers = { acquire(key, 1, sum) }
  local _, _, wait = struct.unpack('>Bdd', answers[1])
  for i = 1, wait == 0 and 0 or count do
    answers[i + 1] = acquire(key, 1, sum + i * REQUEST_BYTES)
  end
  return table.concat(answers)
end
