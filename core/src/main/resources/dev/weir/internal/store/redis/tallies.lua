-- The tallies that this call has touched. Each is read once, changed in memory by any number of
-- decisions, and written once at the end.
--
-- An algorithm is a module with the functions below; Tally.java describes their meaning.
--   prepare(quota)                   if it has one: reads `quota.more` into fields
--   load(key, quota)                 a table whose field `used` is the permits in use now, and
--                                    `found` true if the key is there and its TTL was not read
--   timeUntil(tally, quota, target)
--   timeUntilIdle(tally, quota)
--   timeUntilWithinMaxWait(tally, quota)  if its quota can have a `maxWait`
--   charge(tally, quota, cost)       in memory only, and before `used` is raised
--   refund(tally, quota, cost, stamp)  writes, or marks the tally `changed`; it is read anew
--   save(tally, quota)               leaves the key with a TTL
local byKey, unsaved, loadingKey, loadingQuota = {}, nil, nil, nil

local function ensureTtl(key, quota)
  if not quota.algorithm.durable and redis.call('PTTL', key) == -1 then
    redis.call('PEXPIRE', key, use('exact').text(2 * quota.period))
  end
end

-- After a command has failed. If a key could not be read, a TTL sees to it that this passes.
local function recover()
  if loadingKey then
    pcall(ensureTtl, loadingKey, loadingQuota)
    loadingKey = nil
  end
end

-- Writes a tally now, and forgets it.
local function flush(key)
  local tally = byKey[key]
  byKey[key] = nil
  if tally and tally.changed then
    local ok, problem = pcall(tally.quota.algorithm.save, tally, tally.quota)
    if not ok then
      unsaved = unsaved or {}
      unsaved[key] = problem
    end
  elseif tally and tally.found then
    pcall(ensureTtl, key, tally.quota)
  end
end

local function open(key, quota)
  local tally = byKey[key]
  -- A bucket is read at the rate of one plan.
  if tally and tally.quota.rate ~= quota.rate then
    flush(key)
    tally = nil
  end
  if not tally then
    loadingKey, loadingQuota = key, quota
    tally = quota.algorithm.load(key, quota)
    loadingKey = nil
    tally.key, tally.quota, byKey[key] = key, quota, tally
  end
  return tally
end

local function delete(key)
  redis.call('UNLINK', key)
  byKey[key] = nil
end

-- Gives the error of each key that could not be written, or nil if all were.
local function saveAll()
  for key in pairs(byKey) do
    flush(key)
  end
  return unsaved
end

-- Whether a stored time in the future means that the clock has stepped back. Among the clocks of
-- several callers it only means that they differ, and to follow each in turn would free permits.
local function hasOneClock()
  return not timeRefusal
end

return {
  open = open,
  recover = recover,
  flush = flush,
  delete = delete,
  saveAll = saveAll,
  hasOneClock = hasOneClock,
}
