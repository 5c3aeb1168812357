-- The key is one integer, and its TTL is what is left of the window.
local exact = use('exact')
local window = {}

function window.load(key, quota)
  local value = redis.call('GET', key)
  if value then
    local count = tonumber(exact.expect(string.match(value, '^%d+$')))
    local left = redis.call('PTTL', key)
    if left == -1 then
      left = quota.period
      redis.call('PEXPIRE', key, exact.text(left))
    end
    -- A key lives through the millisecond in which its TTL is 0. The window does not.
    if left > 0 and count > 0 then
      return { used = count, stored = count, left = left }
    end
  end
  return { used = 0, left = quota.period }
end

function window.timeUntil(tally)
  return tally.left
end

window.timeUntilIdle = window.timeUntil

function window.charge()
  -- `used` is all there is to it.
end

function window.save(tally)
  if tally.stored then
    redis.call('INCRBY', tally.key, exact.text(tally.used - tally.stored))
  else
    redis.call('SET', tally.key, exact.text(tally.used), 'PX', exact.text(tally.left))
  end
end

return window
