-- What follows shortcut.lua in the joined script. Redis runs it anew for each call, and every function or
-- table that is made costs time. So a module is built only on first use, and lists its functions in one
-- constructor, which sizes the table once. Script.java puts each other file in a branch of `build`,
-- where it sees `now` and `hasOneClock`.
local modules, use = {}, nil

local function build(name)
  --[[modules]]
end

function use(name)
  local module = modules[name]
  if not module then
    module = build(name)
    modules[name] = module
  end
  return module
end
