-- Stands where a branch of shortcut.lua has found no key. What former.lua may carry over is left to it.
if former ~= '' then
  local wasAsked, lifetime = pcall(call, 'PTTL', match(name, '^.-}:') .. former)
  if wasAsked and lifetime > 0 then
    break
  end
end
