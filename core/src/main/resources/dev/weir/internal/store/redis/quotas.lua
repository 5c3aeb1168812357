-- The budgets that a call's claims point to. Decide.java writes each as its permits, its period,
-- whether a request that passes is charged to it, whether it starts a ban and whether it is one, the
-- name of its algorithm, a shadow's name, and then what the algorithm needs.
local parsed = {}

local function at(index)
  local quota = parsed[index]
  if not quota then
    local permits, period, isRate, startsBan, isBan, name, shadow, more =
      struct.unpack('>ddBBBI2c0I2c0I2c0', ARGV[index])
    local algorithm = use(name)
    quota = {
      algorithm = algorithm,
      permits = permits,
      period = period,
      more = more,
      shadow = shadow ~= '' and shadow,
      isRate = isRate == 1,
      startsBan = startsBan == 1,
      isBan = isBan == 1,
    }
    if algorithm.prepare then
      algorithm.prepare(quota)
    end
    parsed[index] = quota
  end
  return quota
end

-- The time until a cost fits: 0 if it does, and -1 if it never can.
local function waitFor(tally, quota, cost)
  local target = quota.permits - cost
  if target < 0 then
    return -1
  end
  local wait = tally.used <= target and 0 or quota.algorithm.timeUntil(tally, quota, target)
  if quota.maxWait and tally.used > 0 then
    return math.max(wait, quota.algorithm.timeUntilWithinMaxWait(tally, quota))
  end
  return wait
end

-- What decide.lua describes as the answer for one key. It is the twin of Ruling.verdict.
local function verdict(tally, quota, wait)
  local algorithm, used, permits = quota.algorithm, tally.used, quota.permits
  local remaining = used < permits and permits - used or 0
  local idle = used > 0 and algorithm.timeUntilIdle(tally, quota) or 0
  local target = permits - remaining - 1
  local refill = (idle == 0 or target == 0) and idle or algorithm.timeUntil(tally, quota, target)
  return remaining, wait, idle, refill
end

return { at = at, waitFor = waitFor, verdict = verdict }
