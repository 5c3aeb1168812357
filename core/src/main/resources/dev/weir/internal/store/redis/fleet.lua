-- What the servers tell each other. ChangeLog.java, Roster.java and Census.java describe the keys.
local text = use('exact').text
local fleet = {}

local PAGE, PIECE = 200, 60000

-- The keys are the epoch, the version, the log and the ends. Gives the epoch and the version and, unless
-- both are as the caller knows them, the next entries after that version, each followed by its own.
function fleet.changes(keys, epoch, version)
  local heldEpoch, heldVersion = redis.call('GET', keys[1]) or '', redis.call('GET', keys[2]) or '0'
  if heldEpoch ~= epoch or heldVersion == version then
    return heldEpoch, heldVersion
  end
  local entries = redis.call('ZRANGEBYSCORE', keys[3], '(' .. version, '+inf', 'WITHSCORES', 'LIMIT', 0, PAGE)
  return heldEpoch, heldVersion, unpack(entries)
end

-- Adds an entry in place of another, and drops the oldest that have ended.
function fleet.put(keys, old, entry, ends, epoch, mostActive, mostEnded, lifetime)
  local active = redis.call('ZCOUNT', keys[4], '(' .. text(now), '+inf')
  if tonumber(ends) > now and old == '' and active >= tonumber(mostActive) then
    return 'FULL'
  end
  redis.call('ZADD', keys[4], ends, entry)
  redis.call('ZADD', keys[3], text(redis.call('INCRBY', keys[2], 1)), entry)
  redis.call('SET', keys[1], redis.call('GET', keys[1]) or epoch, 'PX', lifetime)
  local surplus = math.min(PAGE, redis.call('ZCOUNT', keys[4], '-inf', text(now)) - mostEnded)
  local dropped = surplus > 0 and redis.call('ZRANGE', keys[4], 0, surplus - 1) or {}
  dropped[#dropped + 1] = old
  redis.call('ZREM', keys[3], unpack(dropped))
  redis.call('ZREM', keys[4], unpack(dropped))
  for i = 2, 4 do
    redis.call('PEXPIRE', keys[i], lifetime)
  end
  return 'DONE'
end

-- The keys are the roster and one server's report, which comes in pieces.
function fleet.report(keys, server, lifetime, ...)
  redis.call('ZADD', keys[1], text(now), server)
  redis.call('SET', keys[2], table.concat({ ... }), 'PX', lifetime)
  redis.call('PEXPIRE', keys[1], lifetime)
  local gone = redis.call('ZCOUNT', keys[1], '-inf', text(now - lifetime))
  if gone > 0 then
    redis.call('ZREMRANGEBYRANK', keys[1], 0, gone - 1)
  end
end

function fleet.leave(keys, server)
  redis.call('ZREM', keys[1], server)
  redis.call('UNLINK', keys[2])
end

-- Gives the time, and then the servers that have reported last, each followed by when.
function fleet.roster(keys, most)
  return text(now), unpack(redis.call('ZRANGE', keys[1], -most, -1, 'WITHSCORES'))
end

-- Reports, and gives the roster as it was before, so that the caller sees how long it has been away.
function fleet.attend(keys, most, ...)
  local roster = { fleet.roster(keys, most) }
  fleet.report(keys, ...)
  return unpack(roster)
end

function fleet.read(keys)
  local report, pieces = redis.call('GET', keys[1]) or '', {}
  for from = 1, #report, PIECE do
    pieces[#pieces + 1] = string.sub(report, from, from + PIECE - 1)
  end
  return unpack(pieces)
end

-- Runs one of the above. An error is the answer, since it is none of a decision's.
function fleet.run(keys, name, ...)
  local results = { pcall(fleet[name], keys, ...) }
  if not results[1] then
    return 'ERROR', tostring(type(results[2]) == 'table' and results[2].err or results[2])
  end
  return 'OK', unpack(results, 2)
end

return fleet
