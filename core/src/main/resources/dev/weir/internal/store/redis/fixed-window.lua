-- The key is one integer, and its TTL is what is left of the window.
local exact, now = use('exact'), use('clock')

-- A TTL and the script's clock are read at different moments, so ends this close are one end.
local SLACK = 50

-- The length of a window that opens now. A calendar's comes with the ends to choose from.
local function length(quota)
  if quota.more ~= '' then
    for ending in string.gmatch(quota.more, '%d+') do
      if tonumber(ending) > now then
        return ending - now
      end
    end
  end
  return quota.period
end

local function load(key, quota)
  local value = redis.call('GET', key)
  if value then
    local count = exact.stored(exact.expect(string.match(value, '^%d+$')))
    local left = redis.call('PTTL', key)
    -- More is left than a window has if the clock has stepped back. See Quota.maxWindow.
    local longest = quota.more == '' and quota.period or quota.period + quota.period / 24
    if left == -1 or left > longest then
      left = length(quota)
      redis.call('PEXPIRE', key, exact.text(left))
    end
    -- A key lives through the millisecond in which its TTL is 0. The window does not.
    if left > 0 and count > 0 then
      return { used = count, stored = count, left = left }
    end
  end
  return { used = 0, left = length(quota) }
end

local function timeUntil(tally)
  return tally.left
end

local function charge()
  -- `used` is all there is to it.
end

local function refund(tally, _, cost, stamp)
  if now < stamp and now + tally.left <= stamp + SLACK then
    tally.used, tally.changed = math.max(0, tally.used - cost), true
  end
end

local function save(tally)
  if tally.stored then
    redis.call('INCRBY', tally.key, exact.text(tally.used - tally.stored))
  else
    redis.call('SET', tally.key, exact.text(tally.used), 'PX', exact.text(tally.left))
  end
end

return {
  load = load,
  timeUntil = timeUntil,
  timeUntilIdle = timeUntil,
  charge = charge,
  refund = refund,
  save = save,
}
