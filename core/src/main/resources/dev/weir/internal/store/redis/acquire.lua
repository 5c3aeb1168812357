-- The common case of decide.lua, with the same operands but for the action, and the same answer: one
-- request, to be charged if it fits. It is the twin of LocalDecider.acquire.
local rates, open = use('rates'), use('states').open
local KEYS, input, struct = KEYS, ARGV[1], struct

return function(key, _, position)
  local index, cost = struct.unpack('>I2d', input, position)
  local rate = rates.at(index)
  local state = open(KEYS[key], rate)
  local wait = rates.waitFor(state, rate, cost)
  if wait == 0 then
    rate.algorithm.charge(state, rate, cost)
    state.used, state.changed = state.used + cost, true
  end
  return struct.pack('>Bdddd', 0, rates.result(state, rate, wait))
end
