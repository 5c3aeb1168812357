-- The tallies that this call has touched. Each is read once, changed in memory by any number of
-- decisions, and written once at the end.
--
-- An algorithm is a module with the functions below; Tally.java describes their meaning.
--   prepare(quota)                   if it has one: reads `quota.more` into fields
--   load(key, quota)                 a table whose field `used` is the permits in use now, and
--                                    `found` true if the key is there and its TTL was not read
--   timeUntil(tally, quota, target)
--   timeUntilIdle(tally, quota)
--   charge(tally, quota, cost)       in memory only
--   refund(tally, quota, cost, stamp)  writes, or marks the tally `changed`; it is read anew
--   save(tally, quota)               leaves the key with a TTL
local tallies = {}
local byKey, inOrder, unsaved = {}, {}, {}
local loadingKey, loadingQuota

function tallies.open(key, quota)
  local tally = byKey[key]
  if not tally then
    loadingKey, loadingQuota = not quota.algorithm.durable and key, quota
    tally = quota.algorithm.load(key, quota)
    loadingKey = nil
    tally.key, tally.quota = key, quota
    byKey[key], inOrder[#inOrder + 1] = tally, tally
  end
  return tally
end

function tallies.delete(key)
  redis.call('UNLINK', key)
  if byKey[key] then
    byKey[key].changed, byKey[key] = false, nil
  end
end

local function ensureTtl(tally)
  if redis.call('PTTL', tally.key) == -1 then
    redis.call('PEXPIRE', tally.key, use('exact').text(2 * tally.quota.period))
  end
end

-- After a command has failed. If a key could not be read, a TTL sees to it that this passes.
function tallies.recover()
  if loadingKey then
    pcall(ensureTtl, { key = loadingKey, quota = loadingQuota })
    loadingKey = nil
  end
end

local function save(tally)
  if tally.changed then
    local ok, problem = pcall(tally.quota.algorithm.save, tally, tally.quota)
    tally.changed = false
    if not ok then
      unsaved[tally.key] = problem
    end
  elseif tally.found then
    pcall(ensureTtl, tally)
  end
end

-- Writes a tally now, and forgets it.
function tallies.flush(key)
  if byKey[key] then
    save(byKey[key])
    byKey[key] = nil
  end
end

-- Gives the error of each key that could not be written.
function tallies.saveAll()
  for i = 1, #inOrder do
    save(inOrder[i])
  end
  return unsaved
end

return tallies
