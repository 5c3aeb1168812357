-- One operation on something that is not a limit: a call of a module's function, with its keys in
-- a table and then its arguments. Operands and answer are both a count and so many texts; the first
-- two operands name the module and the function. A function checks everything before it writes.
local input = ARGV[1]

return function(firstKey, keyCount, position)
  local texts, count = {}, nil
  count, position = struct.unpack('>I2', input, position)
  for i = 1, count do
    texts[i], position = struct.unpack('>I2c0', input, position)
  end
  local keys = { unpack(KEYS, firstKey, firstKey + keyCount - 1) }
  local results = { use(texts[1])[texts[2]](keys, unpack(texts, 3)) }
  local answer = struct.pack('>BI2', 0, #results)
  for _, result in ipairs(results) do
    answer = answer .. struct.pack('>I2c0', #result, result)
  end
  return answer
end
