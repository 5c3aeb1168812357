-- The key is one integer, and its TTL is what is left of the window.
local exact, now = use('exact'), use('clock')

-- A TTL and the script's clock are read at different moments, so ends this close are one end.
local SLACK = 50

-- The length of a window that opens now. A calendar's comes with the ends to choose from.
local function length(rate)
  if rate.more ~= '' then
    for ending in string.gmatch(rate.more, '%d+') do
      if tonumber(ending) > now then
        return ending - now
      end
    end
  end
  return rate.period
end

local function load(key, rate)
  local value = redis.call('GET', key)
  if value then
    local count = exact.stored(exact.expect(string.match(value, '^%d+$')))
    local left = redis.call('PTTL', key)
    -- More is left than a window has if the clock has stepped back. See Rate.maxWindow.
    local longest = rate.more == '' and rate.period or rate.period + rate.period / 24
    if left == -1 or left > longest then
      left = length(rate)
      redis.call('PEXPIRE', key, exact.text(left))
    end
    -- A key lives through the millisecond in which its TTL is 0. The window does not.
    if left > 0 and count > 0 then
      return { used = count, stored = count, left = left }
    end
  end
  return { used = 0, left = length(rate) }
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
  load = load,
  timeUntil = timeUntil,
  timeUntilIdle = timeUntil,
  charge = charge,
  backdate = backdate,
  refund = refund,
  save = save,
}
