// Opens a world inside the game, and streams it both to its own player and to a friend over TCP.
using Worldgen;

using WorldgenHost host = WorldgenHost.Open(Value.Map(("world", args[0]), ("db", "save.db"), ("listen", "127.0.0.1:0")));
using WorldgenClient player = await WorldgenClient.ConnectAsync(new ClientOptions { Host = host });
string address = player.Wait(player.CallAsync("address"))["listen"].AsString();
using WorldgenClient friend = await WorldgenClient.ConnectAsync(new ClientOptions { Address = address });

int pines = CountPines(player);
if (pines == 0 || CountPines(friend) != pines)
    return 1;
Console.WriteLine($"streamed {friend.Chunks.Count} chunks with {pines} pines");
return 0;

static int CountPines(WorldgenClient client)
{
    client.Wait(client.ViewAsync(new View { Position = new Point(0, 50, 0), Radius = 100 }));
    return client.Chunks.Values.Sum(chunk => chunk.AllFeatures().Count());
}
