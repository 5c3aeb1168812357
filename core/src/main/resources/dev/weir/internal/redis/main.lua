-- One call carries many commands, and each succeeds or fails alone.
--
-- KEYS      the keys of all commands, in order
-- ARGV[1]   eight bytes that tell the call from any other, then for each command:
--           its action, how many keys it has, the length of its operands, and
--           the operands (Call.java writes them)
-- ARGV[2..] texts that operands point to, so that what many commands share is sent once
--
-- The reply is one string: those bytes, the time, then for each command a 0 and its answer, or a 1 and a
-- message.
local decide, tallies = use('decide'), use('tallies')
local input = ARGV[1]
local OTHERS = { [254] = 'merged', [255] = 'operate' } -- as in Merged.java and Operate.java

local function failure(problem)
  local message = tostring(type(problem) == 'table' and problem.err or problem)
  return struct.pack('>BI2c0', 1, #message, message)
end

local replies, firstKeys, count = {}, {}, 0
local position, key = 9, 1
while position <= #input do
  local action, keys, length, operands = struct.unpack('>BI2I4', input, position)
  local ok, reply = pcall(OTHERS[action] and use(OTHERS[action]) or decide, action, key, keys, operands)
  if not ok then
    tallies.recover()
  end
  count = count + 1
  replies[count], firstKeys[count] = ok and reply or failure(reply), key
  position, key = operands + length, key + keys
end
firstKeys[count + 1] = key

-- An answer that rests on a charge which could not be written is no answer.
local unsaved = tallies.saveAll()
if next(unsaved) then
  for command = 1, count do
    for k = firstKeys[command], firstKeys[command + 1] - 1 do
      if unsaved[KEYS[k]] then
        replies[command] = failure(unsaved[KEYS[k]])
      end
    end
  end
end

return string.sub(input, 1, 8) .. struct.pack('>d', use('clock')) .. table.concat(replies)
