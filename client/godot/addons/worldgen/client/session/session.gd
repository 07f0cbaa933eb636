@tool
extends RefCounted
## The client's thread: it connects, greets, sends what is in the outbox, and connects again after a break.
##
## The main thread only starts and stops it. All else passes through the outbox and the inbox.

const Daemons := preload("daemons.gd")
const HostTransport := preload("../wire/host_transport.gd")
const Inbox := preload("inbox.gd")
const Link := preload("../wire/link.gd")
const Mirror := preload("mirror.gd")
const Outbox := preload("outbox.gd")
const Request := preload("../wire/request.gd")
const Viewers := preload("viewers.gd")

const _FIRST_RETRY_MSEC := 100
const _LONGEST_RETRY_MSEC := 2000
const _BUSY_RETRY_MSEC := 500
const _SETTLE_AGAIN_MSEC := 1000
const _MOST_SETTLINGS := 30
## How long stopping waits for the edits that are under way to a daemon.
const _CLOSE_TIMEOUT_MSEC := 1000
# A script cannot wait on a socket. So the thread naps, for longer the longer that nothing has happened.
const _SHORTEST_NAP_USEC := 250
const _LONGEST_NAP_USEC := 8000

var inbox := Inbox.new()

var _outbox: Outbox
var _daemons: Daemons
## The params of hello, with the last token that the daemon took, and the rev of the last edit.
var _hello: Dictionary
var _thread := Thread.new()
var _stop := Semaphore.new()
var _mirror := Mirror.new(inbox)
var _viewers := Viewers.new(inbox, _mirror)
## Null while it waits to try again.
var _link: Link
var _greeted := false
## The renewals that waited when this connection began. Its hello makes the last of them.
var _renewals: Array[Request] = []
var _retry_msec := _FIRST_RETRY_MSEC
var _retry_at_msec := 0
## Requests that have been refused, and wait to be sent again: at that time, or after a break.
var _put_off: Array[Request] = []
var _send_again_at_msec := 0
var _ended := false
var _crypto := Crypto.new()


func _init(new_transports: Array[Callable], hello: Dictionary, outbox: Outbox) -> void:
	_daemons = Daemons.new(new_transports)
	_hello = hello
	_outbox = outbox


func start() -> void:
	_thread.start(_run)


## Returns once the thread has ended. The requests that it has not answered are then in the outbox.
func stop() -> void:
	_stop.post()
	_thread.wait_to_finish()


func _run() -> void:
	HostTransport.give_way()
	var nap_usec := _SHORTEST_NAP_USEC
	while not _ended and not _stop.try_wait():
		if _step(not inbox.is_full()):
			nap_usec = _SHORTEST_NAP_USEC
		else:
			OS.delay_usec(nap_usec)
			nap_usec = mini(nap_usec + (nap_usec >> 1), _LONGEST_NAP_USEC)
	_finish_edits()
	if _link:
		_hang_up()


## Returns whether anything happened.
func _step(may_read: bool) -> bool:
	if not _link:
		if Time.get_ticks_msec() < _retry_at_msec:
			return false
		_connect()
	if _greeted:
		_send_waiting()
	var moved := _link.step(may_read)
	if _link.failure:
		_broke(_link.failure)
	return moved


func _connect() -> void:
	_link = Link.new(_daemons.open())
	_link.replied.connect(_on_replied)
	_link.notified.connect(_on_notified)
	_link.received.connect(inbox.weigh)
	_renewals = _outbox.calls_of("hello")
	_link.send(Request.new("hello", _renewals[-1].params.merged(_hello) if _renewals else _hello, true))


func _send_waiting() -> void:
	if _put_off and Time.get_ticks_msec() >= _send_again_at_msec:
		_outbox.put_back(_put_off)
		_put_off = []
	for request in _outbox.take_all():
		if request.method == "hello":
			request.params.merge(_hello)
		elif request.method == "edit" and request.params.get("key") == null and _link.is_remote():
			request.params["key"] = _crypto.generate_random_bytes(16).hex_encode() # so that a repeat is harmless
		_link.send(request)


func _on_replied(request: Request, reply: WorldgenReply) -> void:
	if request.method == "view" and reply.code == "busy" and _is_shared():
		if not request.is_own:
			_put_off.append(request)
		_link.fail(reply) # another daemon may serve it
		return
	if _is_in_doubt(request, reply):
		_settle_later(request, reply)
		return
	if _is_edit(request) and reply.ok:
		_hello["min_rev"] = max(_hello.get("min_rev", 0), reply.result.get("rev", 0))
	if request.viewer() >= 0:
		_viewers.answered(request, reply)
	elif request.method == "hello" and request.is_own:
		_on_greeted(reply)
	elif request.method == "hello" and reply.ok:
		_hello["token"] = request.params["token"]
		_set_info(reply.result)
	if not request.is_own:
		inbox.post(Inbox.Event.REPLY, [request, reply])


## Whether other daemons may serve the world too.
func _is_shared() -> bool:
	return _mirror.info.has("world_id")


## While the database is away, a failure says nothing of an earlier attempt.
func _is_in_doubt(request: Request, reply: WorldgenReply) -> bool:
	if not _is_edit(request) or request.params.get("key") == null:
		return false
	var is_away := _is_shared() and (reply.code == "busy" or reply.code == "storage")
	return reply.code == "in_doubt" or (request.in_doubt and is_away)


func _settle_later(edit: Request, reply: WorldgenReply) -> void:
	if edit.settlings == _MOST_SETTLINGS:
		inbox.post(Inbox.Event.REPLY, [edit, WorldgenReply.failure("in_doubt", reply.message)])
		return
	edit.settlings += 1
	edit.in_doubt = true
	if _put_off.is_empty():
		_send_again_at_msec = Time.get_ticks_msec() + _SETTLE_AGAIN_MSEC
	_put_off.append(edit)


func _on_greeted(reply: WorldgenReply) -> void:
	if not reply.ok:
		_link.fail(reply)
		return
	if not reply.result.has_all(["epoch", "limits"]):
		_link.unreadable()
		return
	if not _daemons.accept(reply.result):
		_link.fail(WorldgenReply.failure("conflict", "the daemon serves another world"))
		return
	if _mirror.info and _mirror.info["epoch"] != reply.result["epoch"]:
		_reset(reply.result)
	else:
		_set_info(reply.result)
	_greeted = true
	_retry_msec = _FIRST_RETRY_MSEC
	var limits: Dictionary = _mirror.info["limits"]
	_link.keep_to(limits)
	for renewal in _renewals:
		_hello["token"] = renewal.params["token"]
		_answer(renewal, reply)
	_renewals = []
	inbox.post(Inbox.Event.OPENED)
	for view in _viewers.resume():
		_link.send(view)


func _on_notified(method: String, body: Dictionary) -> void:
	match method:
		"ready":
			_viewers.became_ready(body)
		"reset":
			_reset(body)
		"problems":
			inbox.post(Inbox.Event.PROBLEMS, [body["problems"]])
		"chunk":
			_viewers.chunk_arrived()
			_mirror.apply(method, body)
		_:
			_mirror.apply(method, body)


func _set_info(info: Dictionary, event := Inbox.Event.INFO) -> void:
	_mirror.info = info.duplicate(true)
	inbox.post(event, [info])
	inbox.post(Inbox.Event.PROBLEMS, [info.get("problems", [])])


func _reset(info: Dictionary) -> void:
	_mirror.clear()
	_set_info(info, Inbox.Event.RESET)


## Answers a request that is still in the outbox.
func _answer(request: Request, reply: WorldgenReply) -> void:
	_outbox.remove(request)
	inbox.post(Inbox.Event.REPLY, [request, reply])


func _broke(why: WorldgenReply) -> void:
	var may_retry := _link.is_remote() and not _mirror.info.is_empty()
	var was_open := _greeted
	_hang_up()
	var is_temporary := why.code in PackedStringArray(["disconnected", "limit", "busy"])
	if why.code == "unauthorized":
		# It is worth trying a newer token, or else the one from before a renewal that was refused.
		is_temporary = not _outbox.calls_of("hello").is_empty()
		if _renewals:
			_answer(_renewals[-1], why)
	if not was_open:
		_daemons.count_failure(is_temporary)
	elif why.code == "busy" and _is_shared():
		_retry_msec = _BUSY_RETRY_MSEC # all its daemons may be as busy as this one
	var has_hope := is_temporary if was_open else not _daemons.all_refuse()
	_daemons.go_on()
	if has_hope and _daemons.any_untried():
		return
	if has_hope and may_retry:
		_retry_at_msec = Time.get_ticks_msec() + _retry_msec
		_retry_msec = mini(2 * _retry_msec, _LONGEST_RETRY_MSEC)
		inbox.post(Inbox.Event.BROKE)
	else:
		_ended = true
		inbox.post(Inbox.Event.ENDED, [why])


func _hang_up() -> void:
	var repeated := _put_off
	_put_off = []
	for request in _link.unanswered():
		request.in_doubt = true
		if not request.is_own:
			repeated.append(request)
	_outbox.put_back(repeated)
	_link.close()
	_link = null
	_greeted = false
	_mirror.lights.darken_all()


## A game that edits and then quits should find the edit there. A host always answers, so it gets all the time it needs.
func _finish_edits() -> void:
	var deadline_msec := Time.get_ticks_msec() + _CLOSE_TIMEOUT_MSEC
	while not _ended and (_put_off or _outbox.calls_of("edit") or (_link and _link.unanswered().any(_is_edit))):
		if Time.get_ticks_msec() >= deadline_msec and (not _link or _link.is_remote()):
			return
		if not _step(true):
			OS.delay_usec(_SHORTEST_NAP_USEC)


static func _is_edit(request: Request) -> bool:
	return request.method == "edit"
