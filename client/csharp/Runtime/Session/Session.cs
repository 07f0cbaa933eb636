using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Worldgen
{
    /// <summary>
    /// A conversation that outlasts its connections: greeting, calls, breaks and tokens. The client locks it.
    /// </summary>
    sealed class Session : IDisposable
    {
        /// <summary>That of each connection's first request.</summary>
        public const long HelloId = 1;

        const int FirstRetryMs = 100, LongestRetryMs = 2000, SettleAgainMs = 1000, MostSettlings = 30;

        readonly ClientOptions options;
        readonly Daemons daemons;
        readonly Inbox inbox;
        readonly Events events;
        readonly SortedDictionary<long, Request> pending = new(); // by id, and so in the order sent
        readonly List<Request> unsent = new();
        readonly List<Request> settling = new(); // edits in doubt, which wait to be sent again
        Link? link;
        long lastId;
        long editedRev; // of its last edit, which the next daemon must have seen
        int retryMs = FirstRetryMs;
        string? token; // the last that the daemon took
        Request? greetedWith; // the renewal whose token this connection's hello has

        public Session(ClientOptions options, Inbox inbox, Events events)
        {
            (this.options, this.inbox, this.events) = (options, inbox, events);
            daemons = new Daemons(options);
            token = options.Token;
            Mirror = new Mirror(events);
            Viewers = new Viewers(Mirror, events);
        }

        public Mirror Mirror { get; }

        public Viewers Viewers { get; }

        /// <summary>Null until the first hello is answered.</summary>
        public WorldInfo? World { get; private set; }

        public ClientStatus Status { get; private set; }

        /// <summary>Null until it is closed.</summary>
        public WorldgenException? WhyClosed { get; private set; }

        public string[] Problems { get; private set; } = Array.Empty<string>();

        public bool Repeats => options.Reconnect && daemons.Current.CanBreak;

        IEnumerable<Request> Renewals =>
            unsent.Where(request => request.Method == "hello" && !request.Cancellation.IsCancellationRequested);

        public void Connect()
        {
            if (Status == ClientStatus.Closed)
                return;
            Link opened = link = new Link(daemons.Current);
            var decoder = new Decoder(this, options.Axes);
            Request[] renewals = Renewals.ToArray();
            greetedWith = renewals.LastOrDefault();
            lastId = HelloId - 1;
            Value hello = greetedWith?.Parameters ?? Hello(token);
            Transmit(new Request("hello", hello, reply => Greeted(reply, renewals), Broke) { Once = true });
            opened.Start(
                (message, size) =>
                {
                    if (decoder.Decode(message) is Action work)
                        inbox.Add(WhileCurrent(opened, work), size, opened.Closing);
                },
                error => inbox.Add(WhileCurrent(opened, () => Broke(error))));
        }

        public void Send(Request request)
        {
            if (Status == ClientStatus.Open)
                Transmit(request);
            else
                unsent.Add(request);
        }

        public Request Renewal(string newToken, Promise<bool> done) => new Request("hello", Hello(newToken), hello =>
        {
            token = newToken;
            Describe(new WorldInfo(hello, options.Axes));
            done.Resolve(true);
        }, done.Reject);

        public void Answered(long id, WorldgenException? error, Value result)
        {
            if (!pending.TryGetValue(id, out var request))
                return;
            if (request.Method == "view" && error?.Code == "busy" && Repeats && World?.Id != null)
            {
                Broke(error); // another daemon may serve it
                return;
            }
            pending.Remove(id);
            try
            {
                if (error == null && request.Method == "edit")
                    editedRev = Math.Max(editedRev, result["rev"].AsLong());
                if (error == null)
                    request.Resolve(result);
                else if (IsInDoubt(request, error))
                    SettleLater(request, error);
                else
                    request.Reject(error);
            }
            catch (Exception fault) when (fault is SystemException)
            {
                request.Reject(new WorldgenException(
                    "invalid", $"cannot read the reply to {request.Method}: {fault.Message}", fault));
            }
        }

        public void Reset(WorldInfo world)
        {
            Mirror.Clear();
            events.Raise(world);
            Describe(world);
        }

        public void SetProblems(string[] problems)
        {
            if (!problems.SequenceEqual(Problems))
                events.Raise(Problems = problems);
        }

        public void Dispose() => Close(WorldgenException.Disconnected("the client is closed"));

        void Close(WorldgenException why)
        {
            if (Status == ClientStatus.Closed)
                return;
            WhyClosed = why;
            DropLink();
            SetStatus(ClientStatus.Closed);
            unsent.InsertRange(0, settling);
            settling.Clear();
            unsent.ForEach(request => request.Reject(why));
            unsent.Clear();
            Viewers.ForgetAll(why);
        }

        /// <summary>While the database is away, a failure says nothing of an earlier attempt.</summary>
        bool IsInDoubt(Request request, WorldgenException error) =>
            request.Method == "edit" && Repeats
            && (error.Code == "in_doubt"
                || (request.InDoubt && World?.Id != null && error.Code is "busy" or "storage"));

        void SettleLater(Request edit, WorldgenException error)
        {
            if (edit.Settlings++ == MostSettlings)
            {
                edit.Reject(new WorldgenException("in_doubt", error.Message));
                return;
            }
            edit.InDoubt = true;
            settling.Add(edit);
            After(SettleAgainMs, () =>
            {
                if (settling.Remove(edit))
                    Send(edit);
            });
        }

        void After(int delayMs, Action work) =>
            Task.Delay(delayMs).ContinueWith(_ => inbox.Add(work), TaskScheduler.Default);

        Action WhileCurrent(Link source, Action work) => () =>
        {
            if (link == source)
                work();
        };

        Value Hello(string? withToken) =>
            Value.Map(
                ("protocol", 1), ("token", withToken), ("name", options.Name), ("ground_deltas", true),
                ("min_rev", editedRev));

        void Transmit(Request request)
        {
            if (request.Cancellation.IsCancellationRequested)
                return;
            Value message = Value.List(0, ++lastId, request.Method, Value.List(request.Parameters));
            // A new connection may be to a daemon with other limits.
            var (bytes, depth) =
                lastId == HelloId ? (long.MaxValue, long.MaxValue) : (World!.RequestBytes, World.RequestDepth);
            try
            {
                link!.Send(MessageWriter.Encode(message, bytes, depth));
                pending[lastId] = request;
            }
            catch (WorldgenException error)
            {
                request.Reject(error);
                inbox.Wake();
            }
        }

        /// <summary>
        /// Of the renewals that waited for this connection, its hello has made the last. The rest are outdated.
        /// </summary>
        void Greeted(Value hello, Request[] renewals)
        {
            var world = new WorldInfo(hello, options.Axes);
            if (daemons.Accept(world) is WorldgenException refusal)
            {
                Broke(refusal);
                return;
            }
            retryMs = FirstRetryMs;
            if (World != null && World.Epoch != world.Epoch)
                Reset(world);
            Describe(world);
            foreach (Request renewal in renewals)
            {
                unsent.Remove(renewal);
                renewal.Resolve(hello);
            }
            Viewers.Restore(world, Transmit);
            unsent.ForEach(Transmit);
            unsent.Clear();
            SetStatus(ClientStatus.Open);
        }

        void Describe(WorldInfo world)
        {
            World = world;
            SetProblems(world.Problems);
        }

        void Broke(WorldgenException error)
        {
            DropLink();
            bool hasUntriedToken = Renewals.LastOrDefault() is Request renewal && renewal != greetedWith;
            bool mayPass =
                error.Code is "disconnected" or "limit" or "busy" || (error.Code == "unauthorized" && hasUntriedToken);
            bool wasOpen = Status == ClientStatus.Open;
            if (!wasOpen)
                daemons.CountFailure(mayPass);
            bool hasHope = wasOpen ? mayPass : !daemons.AllRefuse;
            if (!hasHope || !(daemons.AnyUntried || (Repeats && World != null)))
            {
                Close(error);
                events.Raise(error);
                return;
            }
            if (wasOpen && error.Code == "busy" && World?.Id != null)
                retryMs = LongestRetryMs / 4; // all its daemons may be as busy as this one
            daemons.GoOn();
            After(daemons.AnyUntried ? 1 : retryMs, Connect);
            if (!daemons.AnyUntried)
                retryMs = Math.Min(2 * retryMs, LongestRetryMs);
            SetStatus(ClientStatus.Connecting);
            Viewers.Darken();
        }

        /// <summary>What it has not answered goes back to the front of the queue.</summary>
        void DropLink()
        {
            link?.Dispose();
            link = null;
            inbox.Wake();
            foreach (Request request in pending.Values)
                request.InDoubt = true;
            unsent.InsertRange(0, pending.Values.Where(request => !request.Once));
            pending.Clear();
        }

        void SetStatus(ClientStatus status)
        {
            if (Status != status)
                events.Raise(Status = status);
        }
    }
}
