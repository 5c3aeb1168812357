-- The key is one integer, and its TTL is what is left of the window.
local exact = use('exact')

-- A TTL and the script's clock are read at different moments, so ends this close are one end.
local SLACK = 50

-- So near its end, a window is left alone: the clocks may differ on which period it belongs to.
local HOUR = 3600000

-- Works out the length of a window that opens now, and the longest that an open one can be. A calendar
-- comes with the ends to choose from and, for a billing period, with whether its day is confirmed.
local function prepare(rate)
  rate.length, rate.longest = rate.period, rate.period
  if rate.more ~= '' then
    local billing = string.match(rate.more, '^%a+')
    rate.isCalendar, rate.isConfirmed = true, billing == 'confirmed'
    rate.longest = billing and 3 * rate.period or rate.period + rate.period / 24 -- as in Calendar.java
    for ending in string.gmatch(rate.more, '%d+') do
      if tonumber(ending) > now then
        rate.length = ending - now
        break
      end
    end
  end
end

local function load(key, rate)
  local value = redis.call('GET', key)
  if value then
    local count = exact.stored(exact.expect(string.match(value, '^%d+$')))
    local left = redis.call('PTTL', key)
    local off = rate.isCalendar and math.abs(left - rate.length)
    -- It is the twin of Rate.isOutOfStep.
    if left == -1 or left > rate.longest or (rate.isConfirmed and left > HOUR and off > HOUR) then
      left = rate.length
      redis.call('PEXPIRE', key, exact.text(left))
    elseif off and off <= SLACK and left > 0 then
      left = rate.length
    end
    -- A key lives through the millisecond in which its TTL is 0. The window does not.
    if left > 0 and count > 0 then
      return { used = count, stored = count, left = left }
    end
  end
  return { used = 0, left = rate.length }
end

local function timeUntil(state)
  return state.left
end

local function charge()
  -- `used` is all there is to it.
end

local function backdate(state, _, lifetime)
  if not state.stored then
    state.left = math.min(state.left, lifetime)
  end
end

local function refund(state, _, cost, stamp)
  if now < stamp and now + state.left <= stamp + SLACK then
    state.used, state.changed = math.max(0, state.used - cost), true
  end
end

local function save(state)
  if state.stored then
    redis.call('INCRBY', state.key, exact.text(state.used - state.stored))
  else
    redis.call('SET', state.key, exact.text(state.used), 'PX', exact.text(state.left))
  end
end

return {
  prepare = prepare,
  load = load,
  timeUntil = timeUntil,
  timeUntilIdle = timeUntil,
  charge = charge,
  backdate = backdate,
  refund = refund,
  save = save,
}
