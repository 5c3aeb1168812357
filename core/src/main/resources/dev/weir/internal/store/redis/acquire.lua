-- The common case of decide.lua, with the same operands but for the action, and the same answer: one
-- claim, to be charged if it fits. It is the twin of Ruling.acquire.
local quotas, open = use('quotas'), use('tallies').open
local KEYS, input, struct = KEYS, ARGV[1], struct

return function(key, _, position)
  local index, cost = struct.unpack('>I2d', input, position)
  local quota = quotas.at(index)
  local tally = open(KEYS[key], quota)
  local wait = quotas.waitFor(tally, quota, cost)
  if wait == 0 then
    quota.algorithm.charge(tally, quota, cost)
    tally.used, tally.changed = tally.used + cost, true
  end
  return struct.pack('>Bdddd', 0, quotas.verdict(tally, quota, wait))
end
