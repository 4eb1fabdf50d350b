-- Replaces each entry with a mark, or adds a writer to its mark, or renews that writer.
-- KEYS   the entries
-- ARGV   how long a mark lasts in ms, then the writer's token for each key
-- Reply  0

local expiry = in_millis(ARGV[1])
for i, key in ipairs(KEYS) do
  local head, kind = head_of(key)
  local writers, latest = writers_of(key, head, kind, ARGV[i + 1])
  writers[#writers + 1] = ARGV[i + 1] .. ' ' .. expiry
  set_mark(key, writers, tonumber(latest) > tonumber(expiry) and latest or expiry)
end
return 0
