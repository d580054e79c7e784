// Plays one game with random legal moves. Usage: node bot.mjs HOST:PORT GAME [ROOM]
import {Client, homeIn, overTcp} from 'meadow';

const [address, game, room] = process.argv.slice(2);
const client = new Client({transport: overTcp(address), home: homeIn('.'), name: 'jsbot', bot: true});

client.on('turn', table => {
  const move = table.legal[Math.floor(Math.random() * table.legal.length)];
  table.move(move).catch(error => console.error(error.message));
});
client.on('result', ({state: {players, result}}) => {
  console.log(players[result.winner - 1]?.name ?? 'no one', 'won:', result.reason);
  client.close();
});
await client.play({game, room});
