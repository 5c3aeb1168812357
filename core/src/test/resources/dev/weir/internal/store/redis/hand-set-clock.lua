-- Stands before Weir's script and hides Redis's clock from it. The time is the key "now", and
-- expiry is kept in the hash "expiry", so nothing happens until a test moves the time.
local redis = (function(real)
  local now = tonumber(real.call('GET', 'now'))
  local commands = {}

  local function expiry(key)
    return tonumber(real.call('HGET', 'expiry', key))
  end

  function commands.TIME()
    return { tostring(math.floor(now / 1000)), tostring(now % 1000 * 1000) }
  end

  function commands.UNLINK(key)
    real.call('HDEL', 'expiry', key)
    return real.call('UNLINK', key)
  end

  function commands.PEXPIRE(key, millis)
    assert(string.match(millis, '^[1-9]%d*$'), 'not a TTL: ' .. millis)
    return real.call('HSET', 'expiry', key, string.format('%.0f', now + millis))
  end

  -- As in Redis, a key lives through the millisecond in which its TTL is 0.
  local function expire(key)
    if (expiry(key) or now) < now then
      commands.UNLINK(key)
    end
  end

  function commands.PTTL(key)
    expire(key)
    return expiry(key) and expiry(key) - now or real.call('PTTL', key)
  end

  function commands.SET(key, value, option, millis)
    assert(option == 'PX', 'a SET without a TTL')
    commands.PEXPIRE(key, millis)
    return real.call('SET', key, value)
  end

  for _, key in ipairs(KEYS) do
    expire(key)
  end

  return {
    call = function(name, ...)
      if commands[name] then
        return commands[name](...)
      end
      return real.call(name, ...)
    end,
  }
end)(redis)
