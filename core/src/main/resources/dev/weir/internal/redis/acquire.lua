-- The common case of decide.lua, with the same operands but for the action, and the same answer: one
-- claim, to be charged if it fits. It is the twin of Ruling.acquire.
local quotas, open = use('quotas'), use('tallies').open
local KEYS, input, struct = KEYS, ARGV[1], struct

return function(key, _, position)
  local index, cost = struct.unpack('>I2d', input, position)
  local quota = quotas.at(index)
  local tally = open(KEYS[key], quota)
  local algorithm, used, permits = quota.algorithm, tally.used, quota.permits
  local wait = quotas.waitFor(tally, quota, cost)
  if wait == 0 then
    algorithm.charge(tally, quota, cost)
    used = used + cost
    tally.used, tally.changed = used, true
  end
  local idle = used > 0 and algorithm.timeUntilIdle(tally, quota) or 0
  return struct.pack('>Bddd', 0, used < permits and permits - used or 0, wait, idle)
end
