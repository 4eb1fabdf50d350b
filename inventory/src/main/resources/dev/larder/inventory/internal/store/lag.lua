-- Shared by the scripts that ask how far behind a consumer group is.

-- Returns how many movements the journal has from `start` on.
local function movements_from(start)
  local oldest = call('XRANGE', JOURNAL, start, '+', 'COUNT', 1)[1]
  return movements - (oldest and select(2, decode(ENTRY, oldest[2][2])) or movements_before)
end
