-- One decision: check every claim, then charge all of them or none. It is the twin of Ruling.java.
--
-- Operands: the action and, for each key, where in ARGV its budget stands, the cost and, in a refund,
-- the stamp.
-- Answer, for each key: the permits remaining, the wait (-1 for never), the time until idle, and the
-- time until more remains.
local ACQUIRE, RESET, CHARGE, REFUND, RENEW = 0, 2, 3, 4, 5 -- as in Action.java
local NEVER, NONE = -1, {}
local MAX_USED = 2e12 -- as in Bounds.java

local tallies, quotaAt, waitFor = use('tallies'), use('quotas').at, use('quotas').waitFor
local verdict = use('quotas').verdict
local input, pack, unpack = ARGV[1], struct.pack, struct.unpack

local function charge(tally, quota, cost)
  quota.algorithm.charge(tally, quota, cost)
  tally.used, tally.changed = tally.used + cost, true
end

local function refund(key, quota, cost, stamp)
  tallies.flush(key)
  local tally = tallies.open(key, quota)
  if tally.used > 0 then
    quota.algorithm.refund(tally, quota, cost, stamp)
    tallies.flush(key)
  end
end

-- What the first pass found out about each claim. Decisions take turns with these tables.
local opened, quotas, costs, waits = {}, {}, {}, {}

return function(firstKey, claims, start)
  local action, position = unpack('>B', input, start)
  local enforcedFit, exceeded, spentShadows = true, false, NONE
  for i = 1, claims do
    local key, index, cost, stamp = KEYS[firstKey + i - 1], nil, nil, nil
    index, cost, position = unpack('>I2d', input, position)
    local quota = quotaAt(index)
    if action == RESET then
      tallies.delete(key)
    elseif action >= REFUND then
      stamp, position = unpack('>d', input, position)
      refund(key, quota, cost, stamp)
    end
    local tally = tallies.open(key, quota)
    local wait = action < CHARGE and waitFor(tally, quota, cost) or 0
    if quota.isBan then
      if exceeded and wait == 0 and action == ACQUIRE then
        charge(tally, quota, cost)
        wait = quota.period
      end
      exceeded = false
    end
    if wait ~= 0 then
      if quota.shadow then
        spentShadows = spentShadows == NONE and {} or spentShadows
        spentShadows[quota.shadow] = true
      else
        enforcedFit = false
      end
      exceeded = exceeded or (quota.startsBan and wait ~= NEVER)
    end
    opened[i], quotas[i], costs[i], waits[i] = tally, quota, cost, wait
  end

  local answer = '\0'
  for i = 1, claims do
    local tally, quota = opened[i], quotas[i]
    if action == ACQUIRE then
      if quota.isRate and enforcedFit and not spentShadows[quota.shadow] then
        charge(tally, quota, costs[i])
      end
    elseif (action == CHARGE or action == RENEW) and tally.used < MAX_USED then
      charge(tally, quota, math.min(costs[i], MAX_USED - tally.used))
    end
    answer = answer .. pack('>dddd', verdict(tally, quota, waits[i]))
  end
  return answer
end
