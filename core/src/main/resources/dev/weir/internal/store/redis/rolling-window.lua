-- The key is a log of big-endian doubles: a head with the sum of the amounts and the newest entry's time
-- and amount, and then the time and amount of each older entry, with the oldest first. RollingWindow.java
-- explains the arithmetic.
--
-- Lua hashes each byte of each string, so to read and write a full log would double a decision's cost.
-- A charge that joins the newest entry therefore reads only the log's start and writes only its head, and
-- the TTL allows for all such charges. Where an ACL does not grant the commands for that, all of it is used.
--
-- A lease hands a block's permits out until the slice of its charge ends, so the block's entry has that
-- time. The sum is then written negative, which tells this from a clock that has stepped back.
--
-- In a state, the older entries are those of `log` from the position `first` on, and then those of `added`.
local exact = use('exact')
local call, pack, unpack, sub = redis.call, struct.pack, struct.unpack, string.sub

local SLICES = 64 -- as in Rate.java
local ENTRY, HEAD, START = 16, 24, 72

local function prepare(rate)
  rate.slice, rate.isBlock = math.ceil(rate.period / SLICES), rate.more ~= ''
end

local function endOfSlice(rate, time)
  return time - time % rate.slice + rate.slice - 1
end

local function wholeLog(state)
  if state.isPartial then
    state.log, state.isPartial = call('GET', state.key), false
    exact.expect((#state.log - HEAD) % ENTRY == 0)
  end
  return state.log
end

-- The latest time that an entry can have if it is to hold a charge of this time.
local function reach(state, rate, time)
  local bySlice = rate.permits > SLICES or #wholeLog(state) - state.first + #state.added + 1 >= (SLICES - 1) * ENTRY
  return bySlice and endOfSlice(rate, time) or time
end

local function entryAt(log, position)
  local time, amount = unpack('>dd', log, position)
  exact.expect(time >= 0 and amount > 0 and (time + amount) % 1 == 0 and time + amount < 2 ^ 53)
  return time, amount
end

local function entriesOf(state)
  local older, entries = sub(wholeLog(state), state.first) .. state.added, {}
  for position = 1, #older, ENTRY do
    local time, amount = entryAt(older, position)
    entries[#entries + 1] = { time = time, amount = amount }
  end
  entries[#entries + 1] = { time = state.time, amount = state.amount }
  return entries
end

-- Replaces the whole log. The entries may be in any order, be empty or have one time.
local function rewrite(state, entries)
  table.sort(entries, function(a, b)
    return a.time < b.time
  end)
  local older, oldest, time, amount, used = {}, nil, 0, 0, 0
  for _, entry in ipairs(entries) do
    if entry.amount > 0 then
      if amount > 0 and entry.time > time then
        older[#older + 1], oldest, amount = pack('>dd', time, amount), oldest or time, 0
      end
      time, amount, used = entry.time, amount + entry.amount, used + entry.amount
    end
  end
  state.log, state.first, state.added, state.oldest = '', 1, table.concat(older), oldest
  state.time, state.amount, state.used, state.changed, state.isInPlace = time, amount, used, true, false
end

local function expire(state, cutoff)
  local log = wholeLog(state)
  state.oldest, state.isInPlace = nil, false
  for position = state.first, #log, ENTRY do
    local time, amount = entryAt(log, position)
    if time > cutoff then
      state.oldest = time
      break
    end
    state.first, state.used = position + ENTRY, state.used - amount
  end
  exact.expect(state.used >= state.amount)
end

local function load(key, rate)
  local isRange, log = false, nil
  if rate.permits > SLICES then
    isRange, log = pcall(call, 'GETRANGE', key, '0', '71')
  end
  if not isRange then
    log = call('GET', key) or ''
  end
  local length, cutoff = #log, now - rate.period
  local sum, time, amount, oldest = 0, 0, 0, nil
  if length > 0 then
    local isLog = length >= HEAD and (length - HEAD) % ENTRY == 0
    sum, time, amount, oldest = unpack(length > HEAD and '>dddd' or '>ddd', isLog and log or exact.expect())
    oldest = length > HEAD and oldest or nil
    local all = time + amount + (sum < 0 and -sum or sum) + (oldest or 0)
    if not (amount > 0 and (sum >= amount or -sum >= amount) and all % 1 == 0 and all < 2 ^ 53) then
      exact.expect()
    end
  end
  if time <= cutoff then
    return { used = 0, log = '', first = 1, added = '', time = 0, amount = 0, found = length > 0 }
  end

  local state = {
    key = key,
    found = true,
    used = sum < 0 and -sum or sum,
    time = time,
    amount = amount,
    log = log,
    first = HEAD + 1,
    added = '',
    oldest = oldest,
    isPartial = isRange and length == START,
    isInPlace = isRange,
    isHeld = sum < 0 and time == endOfSlice(rate, now),
  }
  if oldest and oldest <= cutoff then
    expire(state, cutoff)
  end
  if time > now and hasOneClock and not state.isHeld then
    local entries = entriesOf(state)
    for _, entry in ipairs(entries) do
      entry.time = math.min(entry.time, now)
    end
    rewrite(state, entries)
  end
  return state
end

-- Whoever waits for a block's entry may have to ask again, up to a slice later.
local function timeUntil(state, rate, target)
  local time, left = state.oldest or state.time, state.used
  if target < left - 1 then
    for _, entry in ipairs(entriesOf(state)) do
      time, left = left > target and entry.time or time, left - entry.amount
    end
  end
  return time < now and time - now + rate.period or rate.period
end

local function timeUntilIdle(state, rate)
  return state.time < now and state.time - now + rate.period or rate.period
end

local function charge(state, rate, cost)
  local time = state.time
  if state.amount > 0 and now > time and now > reach(state, rate, time) then
    state.added, state.oldest = state.added .. pack('>dd', time, state.amount), state.oldest or time
    state.amount, state.isInPlace = 0, false
  end
  if rate.isBlock then
    time, state.isHeld = math.max(time, endOfSlice(rate, now)), true
  end
  state.time, state.amount, state.lastCost = time > now and time or now, state.amount + cost, cost
end

local function backdate(state, rate, lifetime)
  local entries = entriesOf(state)
  entries[#entries].amount = state.amount - state.lastCost
  local time = math.min(now, reach(state, rate, now + lifetime - rate.period))
  entries[#entries + 1] = { time = time, amount = state.lastCost }
  rewrite(state, entries)
end

local function refund(state, rate, cost, stamp)
  local charged, entries = stamp - rate.period, entriesOf(state)
  for _, entry in ipairs(entries) do
    if entry.time >= charged then
      if entry.time <= reach(state, rate, charged) then
        entry.amount = entry.amount - cost
        rewrite(state, entries)
      end
      return
    end
  end
end

local function save(state, rate)
  if state.used == 0 then
    call('UNLINK', state.key)
    return
  end
  local head = pack('>ddd', state.isHeld and -state.used or state.used, state.time, state.amount)
  if not (state.isInPlace and pcall(call, 'SETRANGE', state.key, '0', head)) then
    local ttl = exact.text(endOfSlice(rate, state.time) + rate.period - now)
    call('SET', state.key, head .. sub(wholeLog(state), state.first) .. state.added, 'PX', ttl)
  end
end

return {
  prepare = prepare,
  load = load,
  timeUntil = timeUntil,
  timeUntilIdle = timeUntilIdle,
  charge = charge,
  backdate = backdate,
  refund = refund,
  rewrite = rewrite,
  save = save,
}
