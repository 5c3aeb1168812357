-- The key is a log of big-endian doubles: the sum of the amounts, the newest entry's time and amount,
-- and then those of the older entries, with the oldest first. RollingWindow.java explains it.
--
-- Lua hashes each byte of each string, so to read and write a full log would double a decision's cost.
-- A charge that joins the newest entry therefore reads and writes only the head, and the TTL allows for
-- all such charges. Where an ACL does not grant the commands for that, the whole log is used.
--
-- A lease hands a block's permits out until the slice of its charge ends, so the block's entry has that
-- time. The sum is then written negative, which tells this from a clock that has stepped back.
local exact = use('exact')
local call, pack, unpack, sub = redis.call, struct.pack, struct.unpack, string.sub

local SLICES = 64 -- as in Rate.java
local ENTRY, HEAD, READ_FIRST = 16, 24, 72

local function prepare(rate)
  rate.slice, rate.isBlock = math.ceil(rate.period / SLICES), rate.more ~= ''
end

local function endOfSlice(rate, time)
  return time - time % rate.slice + rate.slice - 1
end

-- The latest time that an entry can have if it is to hold a charge of this time.
local function reach(state, rate, time)
  local bySlice = rate.permits > SLICES or #state.older >= (SLICES - 1) * ENTRY
  return bySlice and endOfSlice(rate, time) or time
end

local function entryAt(log, position)
  local time, amount = unpack('>dd', log, position)
  exact.expect(time >= 0 and amount > 0 and (time + amount) % 1 == 0 and time + amount < 2 ^ 53)
  return time, amount
end

-- All the older entries, of which `state.older` may have only the first.
local function olderOf(state)
  if state.isPartial then
    state.older, state.isPartial = sub(call('GET', state.key), HEAD + 1), false
    exact.expect(#state.older % ENTRY == 0)
  end
  return state.older
end

local function entriesOf(state)
  local entries = {}
  for position = 1, #olderOf(state), ENTRY do
    local time, amount = entryAt(state.older, position)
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
  local older, time, amount, used = {}, 0, 0, 0
  for _, entry in ipairs(entries) do
    if entry.amount > 0 then
      if amount > 0 and entry.time > time then
        older[#older + 1], amount = pack('>dd', time, amount), 0
      end
      time, amount, used = entry.time, amount + entry.amount, used + entry.amount
    end
  end
  state.older, state.time, state.amount, state.used, state.changed = table.concat(older), time, amount, used, true
  state.isInPlace = false
end

local function expire(state, cutoff)
  local older, first = olderOf(state), 1
  while first < #older do
    local time, amount = entryAt(older, first)
    if time > cutoff then
      break
    end
    first, state.used = first + ENTRY, state.used - amount
  end
  state.older, state.isInPlace = sub(older, first), false
end

local function load(key, rate)
  local isRange, value = false, nil
  if rate.permits > SLICES then
    isRange, value = pcall(call, 'GETRANGE', key, '0', '71')
  end
  if not isRange then
    value = call('GET', key) or ''
  end
  if value == '' then
    return { used = 0, older = '', time = 0, amount = 0 }
  end
  exact.expect(#value >= HEAD and (#value - HEAD) % ENTRY == 0)
  local sum, cutoff, time, amount = unpack('>d', value), now - rate.period, entryAt(value, 9)
  if time <= cutoff then
    return { used = 0, older = '', time = 0, amount = 0, found = true }
  end
  local state = {
    key = key,
    found = true,
    used = sum < 0 and -sum or sum,
    time = time,
    amount = amount,
    older = sub(value, HEAD + 1),
    isPartial = isRange and #value == READ_FIRST,
    isInPlace = isRange,
  }
  if #value > HEAD and entryAt(value, HEAD + 1) <= cutoff then
    expire(state, cutoff)
  end
  exact.expect(state.used >= amount and state.used % 1 == 0 and state.used < 2 ^ 53)
  state.isHeld = sum < 0 and time == endOfSlice(rate, now)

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
local function timeUntilGone(rate, time)
  return rate.period + (time < now and time - now or 0)
end

local function timeUntil(state, rate, target)
  local left = state.used
  for position = 1, #(target == left - 1 and state.older or olderOf(state)), ENTRY do
    local time, amount = entryAt(state.older, position)
    left = left - amount
    if left <= target then
      return timeUntilGone(rate, time)
    end
  end
  return timeUntilGone(rate, state.time)
end

local function timeUntilIdle(state, rate)
  return timeUntilGone(rate, state.time)
end

local function charge(state, rate, cost)
  if state.amount > 0 and now > reach(state, rate, state.time) then
    state.older, state.amount, state.isInPlace = olderOf(state) .. pack('>dd', state.time, state.amount), 0, false
  end
  state.time = math.max(state.time, rate.isBlock and endOfSlice(rate, now) or now)
  state.amount, state.lastCost, state.isHeld = state.amount + cost, cost, state.isHeld or rate.isBlock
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
    call('SET', state.key, head .. olderOf(state), 'PX', exact.text(endOfSlice(rate, state.time) + rate.period - now))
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
