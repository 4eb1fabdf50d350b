-- Decides a batch of requests about orders, in turn.
--
-- Records  one order id for each request
-- ARGV     the requests, end to end: when it lapses, its kind, how long to hold, and a body
--          kinds: 'd' deduct, 'r' reserve, 'p' confirm, 'c' cancel, 'x' extend, 'l' look up
-- Answers  one each: 'S' sold; 'H' held, until when; 'C' cancelled; 'E' expired; 'U' unknown order; 'R' the record;
--          'O' not in stock, with what is available of each line; 'L' over a limit: line, limit, units used;
--          'N' not on sale, and why; '!' the id has another cart; '?' a customer is needed; 'A' send it again

local BATCH_LINES = 256
local sold_now

-- While expired holds await their turn, a refusal stands only if releasing them could not change it.
local function shortage(cart)
  local answer = 'O'
  for i = 1, #cart, 2 do
    local item = cart[i]
    if next_expiry <= now and not cart.unknown and item.held > 0 and item.available < cart[i + 1] then
      return 'A'
    end
    answer = answer .. encode('>d', item and item.available or -NEVER)
  end
  return answer
end

local function objection_to(cart)
  if paused == 1 or now < opens or now >= closes then
    return now >= closes and 'Nc' or paused == 1 and 'Np' or 'No'
  elseif cart.unknown then
    return shortage(cart)
  elseif cart.limited and cart.party == '' then
    return '?'
  end
  for i = 1, #cart, 2 do
    if cart[i].available < cart[i + 1] then
      return shortage(cart)
    end
  end
  for i = 1, cart.limited and #cart or 0, 2 do
    local item = cart[i]
    local used = item.limit > 0 and allowance_used(item, cart.party, 0)
    if used and used + cart[i + 1] > item.limit then
      local certain = next_expiry > now or used == 0 or item.held == 0
      return certain and encode('>c1Bdd', 'L', (i - 1) / 2, item.limit, used) or 'A'
    end
  end
end

local function hold(id, body, ends)
  put_record(id, encode(RECORD, 'H', now, ends) .. body)
  new_holds = new_holds or {}
  new_holds[#new_holds + 1] = string.format('%.0f', ends)
  new_holds[#new_holds + 1] = id
  next_expiry, advanced = math.min(next_expiry, ends), true
  return encode('>c1d', 'H', ends)
end

local function decide_new(id, kind, duration, body)
  if kind == 'd' or kind == 'r' then
    local cart = cart_of(body)
    local objection = objection_to(cart)
    if objection then
      return objection
    end
    promised = true
    if kind == 'r' then
      move(cart, 'available', 'held', cart.party, 1)
      append('H', id, body)
      return hold(id, body, now + duration)
    end
    move(cart, 'available', 'sold', cart.party, 1)
    append('S', id, body)
    sold_now = sold_now or encode(RECORD, 'S', now, keep_until)
    put_record(id, sold_now .. body)
    return 'S'
  elseif kind == 'c' then
    put_record(id, encode(RECORD, 'C', now, keep_until))
    append('-', id, '')
    promised, advanced = true, true
    return 'C'
  end
  return 'U'
end

local function decide_known(id, kind, duration, body, record)
  if body ~= '' and #record >= BODY_AT and sub(record, BODY_AT, BODY_AT + #body - 1) ~= body then
    return '!'
  end
  promised = true
  local state, _, ends = decode(RECORD, record)
  if state == 'H' then
    state = ends <= now and 'E' or kind == 'p' and 'S' or kind == 'c' and 'C' or 'H'
    if state ~= 'H' then
      end_hold(id, record, state)
    elseif kind == 'x' and now + duration > ends then
      return hold(id, sub(record, BODY_AT), now + duration)
    end
  end
  return kind == 'l' and 'R' .. records[id] or state == 'H' and encode('>c1d', 'H', ends) or state
end

return run('unless halted', function(reply)
  local requests, at = ARGV[rest], 1
  for i = 1, record_count do
    local lapses, kind, duration, body
    lapses, kind, duration, body, at = decode('>dc1dHc0', requests, at)
    local id = ARGV[first_record + i]
    local record = records[id]
    if now >= lapses or work >= BATCH_LINES then
      reply[i + 1] = 'A'
    elseif record then
      reply[i + 1] = decide_known(id, kind, duration, body, record)
    else
      reply[i + 1] = decide_new(id, kind, duration, body)
    end
  end
end)
