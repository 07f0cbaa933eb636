using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net.Sockets;
using System.Text;
using System.Threading.Tasks;

namespace Worldgen.Tests
{
    /// <summary>The driver for tests/scenarios. It reports what the client's events add up to.</summary>
    sealed class Driver
    {
        static readonly string[] Columns = { "heights", "water", "flow", "apron", "biome_ids", "biome_weights" };

        readonly Axes axes;
        WorldgenHost? host;
        WorldgenClient? client;
        Scene? scene;

        Driver(Axes axes) => this.axes = axes;

        WorldgenClient Client => client!;

        /// <summary>
        /// The suite speaks in the protocol's axes, so in any others all is converted there and back.
        /// </summary>
        public static void Run(Axes axes)
        {
            int port =
                int.Parse(Environment.GetEnvironmentVariable("WORLDGEN_SUITE_PORT"), CultureInfo.InvariantCulture);
            using var suite = new TcpClient("127.0.0.1", port) { NoDelay = true };
            using var input = new StreamReader(suite.GetStream());
            using var output = new StreamWriter(suite.GetStream(), new UTF8Encoding(), 1 << 16) { AutoFlush = true };
            output.WriteLine(
                Value.Map(("transports", Value.List("tcp", "tls", "host")), ("options", Value.List("ground_deltas"))));
            var driver = new Driver(axes);
            while (driver.NextCommand(input) is string line)
                output.WriteLine(driver.Answer(JsonReader.Read(line)));
        }

        string? NextCommand(StreamReader input) =>
            client == null ? input.ReadLine() : client.Wait(input.ReadLineAsync());

        Value Answer(Value command)
        {
            try
            {
                return Value.Map(("result", Obey(command)));
            }
            catch (WorldgenException error)
            {
                return Value.Map(("error", error.Code), ("message", error.Message));
            }
        }

        Value Obey(Value command)
        {
            switch (command["do"].AsString())
            {
                case "open":
                    Open(command);
                    return default;
                case "view":
                    Client.Wait(Client.ViewAsync(ReadView(command["params"])));
                    return default;
                case "unview":
                    Client.Wait(Client.UnviewAsync(command["viewer"].AsLong()));
                    return default;
                case "edit":
                    var options = new EditOptions { Key = Text(command["key"]), Actor = Text(command["actor"]) };
                    EditResult done = Client.Wait(Client.EditAsync(command["ops"].Items.Select(ReadOp), options));
                    return Value.Map(("rev", done.Rev), ("ids", Value.List(done.Ids.Select(id => (Value)id))));
                case "call":
                    return Client.Wait(Client.CallAsync(command["method"].AsString(), command["params"]));
                case "held":
                    return Held();
                case "close":
                    client?.Dispose();
                    host?.Dispose();
                    (client, host) = (null, null);
                    return default;
                default:
                    throw new NotSupportedException(command.ToString());
            }
        }

        static string? Text(Value value) => value.IsNil ? null : value.AsString();

        static double? Number(Value value) => value.IsNil ? (double?)null : value.AsDouble();

        void Open(Value command)
        {
            host = command["host"].IsNil ? null : WorldgenHost.Open(command["host"]);
            Task<WorldgenClient> connecting = WorldgenClient.ConnectAsync(new ClientOptions
            {
                Address = Text(command["address"]) ?? "",
                Host = host,
                Token = Text(command["token"]),
                Name = Text(command["name"]),
                TrustedCertificates = Text(command["ca_file"]) is string file ? File.ReadAllText(file) : null,
                Axes = axes,
            });
            client = connecting.GetAwaiter().GetResult();
            scene = new Scene(client);
        }

        View ReadView(Value view) => new View
        {
            Viewer = view["viewer"].AsLong(),
            Position = axes.ReadPoint(view["position"]),
            Radius = Number(view["radius"]),
            NearRadius = Number(view["near_radius"]),
            FarRadius = Number(view["far_radius"]),
            Horizon = Number(view["horizon"]),
            ShadowBudget = (int?)Number(view["shadow_budget"]),
            Layers = Enum.Parse<Layers>(string.Join(",", view["layers"].Items.Select(name => name.AsString())), true),
        };

        Op ReadOp(Value map)
        {
            Area Circle() => Area.Circle(
                axes.ReadPoint(Value.List(map["center"][0], 0, map["center"][1])), map["radius"].AsDouble());
            Op op = (Text(map["mode"]) ?? map["op"].AsString()) switch
            {
                "add" => Op.Add(Text(map["asset"]), axes.ReadPoint(map["position"])),
                "update" => Op.Update(map["id"].AsString()),
                "remove" => Op.Remove(map["id"].AsString()),
                "restore" => Op.Restore(map["id"].AsString()),
                "raise" => Op.Raise(Circle(), map["amount"].AsDouble()),
                "flatten" => Op.Flatten(Circle(), map["height"].AsDouble()),
                "smooth" => Op.Smooth(Circle()),
                "reset" => Op.ResetGround(Circle()),
                "clear" => Op.Clear(Circle()),
                _ => throw new NotSupportedException(map.ToString()),
            };
            return map.Entries.Aggregate(op, (sofar, entry) => entry.Key switch
            {
                "position" => sofar.WithPosition(axes.ReadPoint(entry.Value)),
                "rotation" => sofar.WithRotation(axes.ReadRotation(entry.Value)),
                "op" or "id" or "mode" or "center" or "radius" or "amount" or "height" => sofar,
                _ => sofar.With(entry.Key, entry.Value),
            });
        }

        Value Held()
        {
            Client.Poll(TimeSpan.MaxValue);
            scene!.MustMatchTheClient();
            var chunks = scene.Chunks.Values.Select(chunk =>
                Report(chunk, scene.Features[(chunk.Cx, chunk.Cz)].Values).With("cx", chunk.Cx).With("cz", chunk.Cz));
            var tiles = scene.Tiles.Select(tile =>
                Report(tile, tile.AllFeatures()).With("level", tile.Level).With("tx", tile.Tx).With("tz", tile.Tz));
            var lights = scene.Lights.Values.Select(light =>
                Value.Map(("viewer", light.Viewer), ("id", light.Light.Id),
                    ("tier", light.Tier == LightTier.High ? "high" : "low")));
            return Value.Map(
                ("epoch", Client.World.Epoch), ("chunks", Value.List(chunks)), ("tiles", Value.List(tiles)),
                    ("lights", Value.List(lights)));
        }

        Value Report(Land land, IEnumerable<Feature> features) =>
            Columns.Aggregate(
                Value.Map(("features", Value.List(features.Select(Report)))),
                (map, name) => map.With(name, BitConverter.ToString(land.Column(name).ToArray()).Replace("-", "")));

        Value Report(Feature feature) => Value.Map(
            ("id", feature.Id),
            ("asset", feature.Asset),
            ("position", axes.Write(feature.Position)),
            ("rotation", axes.Write(feature.Rotation)),
            ("scale", feature.Scale),
            ("state", feature.State));
    }
}
