-- Checks that the replicas allow this call's changes, writes them, and replies.

local HISTORY_MILLIS = 50

advanced = advanced or movements > movements_before
dirty = dirty or advanced or #journal > 1

-- INFO is slow, so a primary that has had no replica is asked only once a millisecond.
local online = 0
if (dirty or promised) and (inspected ~= now or replicas > 0 or min_replicas > 0) then
  local info = call('INFO', 'replication')
  local _, id_follows = info:find('master_replid:', 1, true)
  local id = info:sub(id_follows + 1, id_follows + #primary)
  local second = info:match('second_repl_offset:(%d+)')
  -- Another replication id means a restart or a promotion, either of which may have undone writes.
  if id ~= primary then
    -- A promotion uses a replica up, and leaves a second offset. From 7.0 so can a restart, but then the backlog starts
    -- there until it overflows, and the server has received no replication (which 7.0.0 does not report).
    if second and second ~= info:match('repl_backlog_first_byte_offset:(%d+)')
      and not call('INFO', 'stats'):find('total_net_repl_input_bytes:0', 1, true) then
      replicas = math.max(replicas - 1, 0)
    end
    primary, epoch_over = id, 1
  end
  online = select(2, info:gsub('state=online', ''))
  -- A replica may have come and gone unseen. It leaves a backlog, as do a promotion and a backup (SYNC), but only a
  -- replica sends PSYNC. One that is still on its first synchronization does not count yet.
  local overdue = math.floor(now / HISTORY_MILLIS) ~= math.floor(inspected / HISTORY_MILLIS)
  if online + replicas == 0 and overdue and info:find('repl_backlog_active:1', 1, true) then
    local commands = call('INFO', 'commandstats')
    local unexplained = not second and not commands:find('cmdstat_sync:', 1, true) -- The counts were reset.
    local followers = tonumber(commands:match('cmdstat_psync:calls=(%d+)')) or unexplained and 1 or 0
    replicas = followers > tonumber(info:match('connected_slaves:(%d+)')) and 1 or 0
  end
  replicas, inspected = online > 0 and math.min(online, 255) or replicas, now
end

local needed = min_replicas >= 0 and min_replicas or replicas > 0 and 1 or 0
if promised and needed > 0 then
  if online < needed or waiting < needed then
    return {encode(RECEIPT, online < needed and 'N' or 'W', now, 0, 0, needed)}
  end
  dirty = true -- WAIT covers only its own connection's writes, so even a repeated answer needs one.
end

if advanced then
  if epoch_over == 1 then
    put_record(encode('>c1d', 'e', epoch), encode('>d', sequence))
    epoch, epoch_over = math.max(micros, epoch + 1, forgiven), 0
  end
  sequence = sequence + 1
end

-- Whatever has to be read is read before the first write, so that a failure leaves nothing half done.
local trim_to = trims and tonumber(pruned_to:match('%d+'))
if trim_to then
  for _, start in pairs(unacknowledged(JOURNAL)) do
    trim_to = math.min(trim_to, tonumber(start:match('%d+')))
  end
end

if dirty then
  if new_holds or ended_holds then
    call('ZCARD', HOLDS) -- fails now, not halfway, if the key has another type
  end
  -- Unless the caller's request adds something, an empty deletion goes first, so that a full server carries on.
  local refusal = not (promised and advanced) and refusal_of('HDEL', RECORDS, '')
  if not refusal and #journal > 1 then
    journal[1] = encode(ENTRY, epoch, movements_before, now, keep_until)
    next_prune = next_prune == NEVER and keep_until or next_prune
    refusal = refusal_of('XADD', JOURNAL, '*', 'e', table.concat(journal))
  end

  local fields, size = {'', encode(HEAD, VERSION, paused, deleted, epoch_over, replicas, primary, epoch, sequence,
    movements, forgiven, halted, opens, closes, next_expiry, next_prune, inspected) .. pruned_to, false, false}, 2
  for sku, item in pairs(items) do
    if item and item.changed then
      fields[size + 1], fields[size + 2], size = sku, encode_item(item), size + 2
    end
  end
  refusal = refusal or refusal_of('HSET', STOCK, unpack(fields, 1, size))
  if refusal then
    return refusal
  end

  local gone
  size = 0
  for i = 1, #changed_records do
    local id = changed_records[i]
    local record = records[id]
    if record then
      fields[size + 1], fields[size + 2], size = id, record, size + 2
    else
      gone = gone or {}
      gone[#gone + 1] = id
    end
  end
  if size > 0 then
    call('HSET', RECORDS, unpack(fields, 1, size))
  end
  if gone then
    call('HDEL', RECORDS, unpack(gone))
  end
  if new_holds then
    call('ZADD', HOLDS, unpack(new_holds))
  end
  if ended_holds and #ended_holds > 0 then
    call('ZREM', HOLDS, unpack(ended_holds))
  end
end

if trim_to then
  call('XTRIM', JOURNAL, 'MINID', '~', string.format('%.0f', trim_to), 'LIMIT', 1000)
end
if after_commit then
  after_commit()
end

reply[1] = encode(RECEIPT, status or promised and 'P' or '+', now, epoch, sequence, needed)
return reply
