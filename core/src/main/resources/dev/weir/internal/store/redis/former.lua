-- Carries a count over from the key that release 0.1.0 kept it under. LimitSpec.java names such keys.
--
-- The former key is copied and not moved, since servers of that release may still count in it, and
-- several applications may each need a copy. It never outlasts a copy, so nothing is carried over twice.
--
-- It has the hash slot of the present key, but is not declared: a call that names a missing key would
-- have to wait whenever its hash slot is being moved.
local text = use('exact').text

local function copyText(former, key, _, lifetime)
  local wasRead, value = pcall(redis.call, 'GET', former)
  if wasRead and value then
    redis.call('SET', key, value, 'PX', text(lifetime))
  end
end

local function copySortedSet(former, key, _, lifetime)
  local wasRead, members = pcall(redis.call, 'ZRANGE', former, '0', '-1', 'WITHSCORES')
  if wasRead then
    for i = 1, #members, 2 do
      redis.call('ZADD', key, members[i + 1], members[i])
    end
    redis.call('PEXPIRE', key, text(lifetime))
  end
end

-- What a weighted window has in use now counts as charged at the latest time that it can have been.
local function convertWeighted(former, key, rate)
  local wasRead, old = pcall(use('weighted-window').load, former, rate)
  if wasRead and old.used > 0 then
    local state, period = { key = key }, rate.period
    rate.algorithm.rewrite(state, {
      { time = math.min(now, math.max(old.start - 1, now - period + 1)), amount = old.used - old.current },
      { time = now, amount = old.current },
    })
    rate.algorithm.save(state, rate)
  end
end

local WAYS = { ['rolling-window'] = convertWeighted, ['sliding-window'] = copySortedSet }

return function(formers, key, rate)
  local carry = WAYS[rate.name] or copyText
  carry(formers[1].key, key, rate, formers[1].lifetime)
  local lifetime = math.min(rate.period - 1, redis.call('PTTL', key))
  for _, former in ipairs(formers) do
    if carry == convertWeighted and lifetime > 0 and former.lifetime > lifetime then
      redis.call('PEXPIRE', former.key, text(lifetime))
    end
  end
end
