-- The key is a log of big-endian doubles: the time and the amount of each entry, with the oldest first,
-- and then the sum of the amounts. RollingWindow.java explains it. A decision reads only the log's ends,
-- and copies what lies between them as one string.
--
-- A lease hands a block's permits out until the slice of its charge ends, so the block's entry has that
-- time. The sum is then written negative, which tells this from a clock that has stepped back.
local exact = use('exact')
local call, pack, unpack, sub = redis.call, struct.pack, struct.unpack, string.sub

local SLICES, ENTRY = 64, 16 -- the first as in Rate.java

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

local function entriesOf(state)
  local entries = {}
  for position = 1, #state.older, ENTRY do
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
end

local function load(key, rate)
  local value = call('GET', key)
  local state = { used = 0, older = '', time = 0, amount = 0, found = value }
  if not value then
    return state
  end
  local last, cutoff = #value - ENTRY - 7, now - rate.period
  exact.expect(last >= 1 and last % ENTRY == 1)
  local time, amount = entryAt(value, last)
  if time <= cutoff then
    return state
  end
  local sum = unpack('>d', value, last + ENTRY)
  local first, used = 1, math.abs(sum)
  while first < last do
    local charged, spent = entryAt(value, first)
    if charged > cutoff then
      break
    end
    first, used = first + ENTRY, used - spent
  end
  exact.expect(used >= amount and used % 1 == 0 and used < 2 ^ 53)
  state.older, state.time, state.amount, state.used = sub(value, first, last - 1), time, amount, used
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
  for position = 1, #state.older, ENTRY do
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
    state.older, state.amount = state.older .. pack('>dd', state.time, state.amount), 0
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
  else
    local value = state.older .. pack('>ddd', state.time, state.amount, state.isHeld and -state.used or state.used)
    call('SET', state.key, value, 'PX', exact.text(state.time + rate.period - now))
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
