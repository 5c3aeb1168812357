-- One decision: check every claim, then charge all of them or none.
--
-- Operands, for each key: where in ARGV its quota stands, and the cost.
-- Answer, for each key: the permits remaining, the wait (-1 for never), the time until idle.
local ACQUIRE, RESET = 0, 2 -- as in Action.java
local NEVER = -1

local tallies = use('tallies')
local input, pack, unpack = ARGV[1], struct.pack, struct.unpack

local parsed = {}
local function quotaAt(index)
  local quota = parsed[index]
  if not quota then
    local algorithm, permits, period = string.match(ARGV[index], '(%S+) (%d+) (%d+)')
    quota = { algorithm = use(algorithm), permits = tonumber(permits), period = tonumber(period) }
    parsed[index] = quota
  end
  return quota
end

local function waitFor(tally, quota, cost)
  local target = quota.permits - cost
  if target < 0 then
    return NEVER
  end
  return tally.used <= target and 0 or quota.algorithm.timeUntil(tally, quota, target)
end

-- What the first pass found out about each claim. Decisions take turns with these tables.
local opened, quotas, costs, waits = {}, {}, {}, {}

return function(action, firstKey, claims, position)
  local allFit = true
  for i = 1, claims do
    local key, index, cost = KEYS[firstKey + i - 1], nil, nil
    index, cost, position = unpack('>I2d', input, position)
    if action == RESET then
      tallies.delete(key)
    end
    local quota = quotaAt(index)
    local tally = tallies.open(key, quota)
    local wait = waitFor(tally, quota, cost)
    opened[i], quotas[i], costs[i], waits[i] = tally, quota, cost, wait
    allFit = allFit and wait == 0
  end

  local answer = '\0'
  for i = 1, claims do
    local tally, quota = opened[i], quotas[i]
    if allFit and action == ACQUIRE then
      quota.algorithm.charge(tally, quota, costs[i])
      tally.used, tally.changed = tally.used + costs[i], true
    end
    local remaining = tally.used < quota.permits and quota.permits - tally.used or 0
    local idle = tally.used > 0 and quota.algorithm.timeUntilIdle(tally, quota) or 0
    answer = answer .. pack('>ddd', remaining, waits[i], idle)
  end
  return answer
end
