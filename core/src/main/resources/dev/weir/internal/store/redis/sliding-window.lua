-- The key is a ZSet with one entry for each millisecond that has a charge. The score is that
-- time. The member is "from:to", the running total of all charges before and after it, so what
-- is in use is the newest `to` less the oldest live `from`, whatever lies between. A rate with a
-- coarser resolution lets later charges join an entry too.
local exact = use('exact')
local call, match, text = redis.call, string.match, exact.text

-- Totals wrap around here, to stay exact for ever.
local WRAP = 2 ^ 50
-- Expired entries are never read, so each write removes only this many and no call takes long.
local TRIM = 100
local nowText = text(now)

local function entry(reply)
  local member = reply[1]
  if member then
    local from, to = match(member, '^(%d+):(%d+)$')
    if not from then
      exact.expect()
    end
    local time = reply[2] + 0
    from, to = from + 0, to + 0
    if time + from + to >= 2 ^ 53 then
      exact.expect()
    end
    return { member = member, time = time, from = from, to = to }
  end
end

-- Redis is slow to turn a number into an argument, so the common ones are given as text.
local function entryAt(key, rank)
  return entry(call('ZRANGE', key, rank, rank, 'WITHSCORES'))
end

local function firstFrom(key, time)
  return entry(call('ZRANGEBYSCORE', key, text(time), '+inf', 'WITHSCORES', 'LIMIT', '0', '1'))
end

local function prepare(rate)
  rate.resolution = tonumber(rate.more) or 1
end

-- The clock has stepped back. What seems to lie in the future counts as charged now.
local function mergeFuture(key, rate, newest)
  local first = firstFrom(key, now)
  call('ZADD', key, nowText, text(first.from) .. ':' .. text(newest.to))
  call('PEXPIRE', key, text(rate.period))
  if first.member ~= newest.member then
    call('ZREM', key, first.member)
    call('ZREMRANGEBYRANK', key, call('ZCOUNT', key, '-inf', nowText), -1)
  end
  return entryAt(key, '-1')
end

local function load(key, rate)
  local cutoff = now - rate.period
  local newest = entryAt(key, '-1')
  if newest and newest.time > now and hasOneClock then
    newest = mergeFuture(key, rate, newest)
  end
  if not newest or newest.time <= cutoff then
    return { used = 0, added = 0, time = now, stale = newest, found = newest }
  end
  local first = entryAt(key, '0')
  local oldest = first.time > cutoff and first or firstFrom(key, cutoff + 1)
  local used = (newest.to - oldest.from) % WRAP
  return {
    used = used,
    added = 0,
    time = newest.time,
    oldest = oldest,
    newest = newest,
    hasExpired = oldest ~= first,
    found = true,
  }
end

local function timeUntilIdle(state, rate)
  return state.time + rate.period - now
end

local function timeUntil(state, rate, target)
  local excess, oldest = state.used - target, state.oldest
  if excess > state.used - state.added then
    return timeUntilIdle(state, rate)
  end
  local function freesEnough(candidate)
    return (candidate.to - oldest.from) % WRAP >= excess
  end
  local lastToGo = oldest
  if not freesEnough(oldest) then
    local low = call('ZRANK', state.key, oldest.member) + 1
    local high = call('ZCARD', state.key) - 1
    lastToGo = state.newest
    while low < high do
      local middle = math.floor((low + high) / 2)
      local candidate = entryAt(state.key, middle)
      if freesEnough(candidate) then
        high, lastToGo = middle, candidate
      else
        low = middle + 1
      end
    end
  end
  return lastToGo.time + rate.period - now
end

local function charge(state, rate, cost)
  state.added = state.added + cost
  if now - state.time >= rate.resolution then
    state.time = now
  end
end

local function backdate(state, rate, lifetime)
  local charged = math.min(now, now + lifetime - rate.period)
  state.time = math.max(state.newest and state.newest.time or 0, charged)
end

-- The totals of all later entries fall too. There are few: a refund soon follows its charge, and
-- calls in flight share their entries.
local function refund(state, rate, cost, stamp)
  local key, time = state.key, stamp - rate.period
  local reply = stamp > now and call('ZRANGEBYSCORE', key, text(time), '+inf', 'WITHSCORES')
  local charged = reply and entry(reply)
  if not charged or charged.time ~= time then
    return
  end
  local amount = math.min(cost, (charged.to - charged.from) % WRAP)
  for i = 1, #reply, 2 do
    local old = entry({ reply[i], reply[i + 1] })
    local from, to = i == 1 and old.from or (old.from - amount) % WRAP, (old.to - amount) % WRAP
    if from ~= to then
      call('ZADD', key, text(old.time), text(from) .. ':' .. text(to))
    end
    call('ZREM', key, old.member)
  end
end

local function save(state, rate)
  local key, newest = state.key, state.newest
  if state.stale then
    call('UNLINK', key)
  end
  local total = newest and newest.to or 0
  local merging = newest and newest.time == state.time
  local member = text(merging and newest.from or total) .. ':' .. text((total + state.added) % WRAP)
  call('ZADD', key, state.time == now and nowText or text(state.time), member)
  call('PEXPIRE', key, text(timeUntilIdle(state, rate)))
  if merging then
    call('ZREM', key, newest.member)
  end
  if state.hasExpired then
    local expired = call('ZCOUNT', key, '-inf', text(now - rate.period))
    call('ZREMRANGEBYRANK', key, '0', text(math.min(expired, TRIM) - 1))
  end
end

return {
  prepare = prepare,
  load = load,
  timeUntilIdle = timeUntilIdle,
  timeUntil = timeUntil,
  charge = charge,
  backdate = backdate,
  refund = refund,
  save = save,
}
