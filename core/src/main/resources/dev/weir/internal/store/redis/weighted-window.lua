-- The key is three big-endian doubles: when the current window began, the previous count and the
-- current one. As text they would cost a third of a decision. WeightedWindow.java explains the
-- arithmetic.
local exact = use('exact')
local call, pack, unpack, mulDiv = redis.call, struct.pack, struct.unpack, exact.mulDiv

local MAX_USED = 2e12 -- as in Bounds.java

local function load(key, rate)
  local period = rate.period
  local start, previous, current = 0, 0, 0
  local value = call('GET', key)
  if value then
    start, previous, current = unpack('>ddd', #value == 24 and value or exact.expect())
    local sum = start + previous + current
    if not (start >= 0 and previous >= 0 and current >= 0 and sum % 1 == 0 and sum < 2 ^ 53) then
      exact.expect()
    end
  end
  local steppedBack = now < start and hasOneClock
  if steppedBack then
    start, previous, current = now, math.min(MAX_USED, previous + current), 0
  elseif now - start >= period then
    start, previous, current = start + period, now - start < 2 * period and current or 0, 0
  end
  if previous + current == 0 then
    start, steppedBack = now - now % period, false
  end
  local faded = previous > 0 and now > start and mulDiv(previous, now - start, period) or 0
  local used = previous - faded + current
  return {
    used = used,
    start = start,
    previous = previous,
    current = current,
    found = value,
    changed = steppedBack,
  }
end

local function timeUntil(state, rate, target)
  local period = rate.period
  local left = state.start + period - now
  if state.current <= target then
    return left - mulDiv(target - state.current, period, state.previous)
  end
  return left + period - mulDiv(target, period, state.current)
end

local function timeUntilIdle(state, rate)
  return state.start + (state.current > 0 and 2 or 1) * rate.period - now
end

local function charge(state, _, cost)
  state.current = state.current + cost
end

local function refund(state, rate, cost, stamp)
  if stamp == state.start + 2 * rate.period then
    state.current, state.changed = math.max(0, state.current - cost), true
  elseif stamp == state.start + rate.period then
    state.previous, state.changed = math.max(0, state.previous - cost), true
  end
end

-- Windows are aligned, so the keys of one call mostly have one TTL.
local lastTtl, lastText

local function save(state, rate)
  local ttl = timeUntilIdle(state, rate)
  if ttl ~= lastTtl then
    lastTtl, lastText = ttl, exact.text(ttl)
  end
  call('SET', state.key, pack('>ddd', state.start, state.previous, state.current), 'PX', lastText)
end

return {
  load = load,
  timeUntil = timeUntil,
  timeUntilIdle = timeUntilIdle,
  charge = charge,
  refund = refund,
  save = save,
}
