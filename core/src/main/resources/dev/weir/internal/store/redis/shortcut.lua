-- The head of the joined script, and a short way through its commonest work. To build the modules
-- costs more than a decision, so this makes no function and uses none of theirs.
--
-- It takes the commands in order, for as long as each acquires from one window that has a shortcut,
-- finds it in an ordinary state, and fits. main.lua describes their format, and goes on from the first
-- other one. So a refusal, a clock that has stepped back, a foreign value or an error is dealt with there.

-- The time in epoch milliseconds, read once, so that a whole call happens at one instant. It is
-- Redis's, or the caller's on a server that does not let scripts ask. Only with one clock does a
-- stored time in the future mean that the clock has stepped back. Among the clocks of several callers
-- it only means that they differ, and to follow each in turn would free permits.
local hasOneClock, time = pcall(redis.call, 'TIME')
local now = hasOneClock and time[1] * 1000 + math.floor(time[2] / 1000) or struct.unpack('>d', ARGV[1], 9)

local replies, count = { struct.pack('>c8dB', ARGV[1], now, 0) }, 1
local position, key, size = 17, 1, #ARGV[1]

if hasOneClock then
  local ACQUIRE, MERGED = 1, 3
  local input, call, pcall = ARGV[1], redis.call, pcall
  local format, match, sub = string.format, string.match, string.sub
  local pack, unpack = struct.pack, struct.unpack
  local lastIndex, algorithm, permits, period, former, more, ttl, nowText
  while position <= size do
    local step, _, length, operands = unpack('>BI2I4', input, position)
    if step ~= ACQUIRE and step ~= MERGED then
      break
    end
    local index, cost = unpack('>I2d', input, step == MERGED and operands + 2 or operands)
    if index ~= lastIndex then
      lastIndex, ttl = index, nil
      permits, period, _, algorithm, _, former, more = unpack('>ddc3I2c0I2c0I2c0I2c0', ARGV[index])
      -- Within these bounds every product is exact, and a TTL fits '%d'.
      if permits * period >= 2 ^ 53 or period >= 2 ^ 30 or more ~= '' then
        break
      end
    end

    -- Script.java puts a file in each branch. It sets these three, or breaks before it has written.
    local name, used, idle, refill = KEYS[key], nil, nil, nil
    if algorithm == 'rolling-window' then
      --[[rolling-shortcut]]
    elseif algorithm == 'weighted-window' then
      --[[weighted-shortcut]]
    elseif algorithm == 'sliding-window' then
      --[[sliding-shortcut]]
    else
      break
    end
    count = count + 1
    replies[count] = pack('>Bdddd', 0, permits - used, 0, idle, refill)
    position, key = operands + length, key + 1
  end
  if position > size then
    return table.concat(replies)
  end
end

