-- Stands where a branch of shortcut.lua has found no key. What former.lua may carry over is left to it.
local isCarried = false
for id in string.gmatch(former, '%S+') do
  local wasAsked, lifetime = pcall(call, 'PTTL', match(name, '^.-}:') .. id)
  isCarried = isCarried or (wasAsked and lifetime > 0)
end
if isCarried then
  break
end
