-- Deletes each value, absence or lease. A mark stays for as long as it has other writers.
-- KEYS   the entries
-- ARGV   the token of a writer that has finished, if this ends an update
-- Reply  0

local finished = ARGV[1]
for _, key in ipairs(KEYS) do
  local head, kind = head_of(key)
  local writers, latest = writers_of(key, head, kind, finished)
  if finished or #writers == 0 then
    redis.call('UNLINK', key) -- First, because a full server refuses only a script's first write.
    if #writers > 0 then
      set_mark(key, writers, latest)
    end
  end
end
return 0
