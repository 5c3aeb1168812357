-- The head of the joined script. Every other file follows as sources[name], a function whose
-- result is the module. Redis runs all of this on each call, so modules are built on first use.
local sources, modules = {}, {}

local function use(name)
  local module = modules[name]
  if not module then
    module = sources[name]()
    modules[name] = module
  end
  return module
end
