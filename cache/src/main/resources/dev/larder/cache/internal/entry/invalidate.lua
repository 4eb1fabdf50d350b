-- Deletes each value, absence or lease. A mark stays for as long as it has other writers.
-- KEYS   the entries
-- ARGV   the token of a writer that has finished, if this ends an update
-- Reply  0

local finished = ARGV[1]
local doomed, marks = {}, {}
for _, key in ipairs(KEYS) do
  local head, kind = head_of(key)
  local writers, latest = writers_of(key, head, kind, finished)
  if finished or #writers == 0 then
    doomed[#doomed + 1] = key
    marks[#marks + 1] = #writers > 0 and {key, writers, latest} or nil
  end
end
if #doomed > 0 then
  redis.call('UNLINK', unpack(doomed)) -- First, because a full server refuses only a script's first write.
end
for _, mark in ipairs(marks) do
  set_mark(unpack(mark))
end
return 0
