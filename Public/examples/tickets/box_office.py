"""The business: accounts, orders and payments. Dictionaries stand in for a database, and three cards for a bank."""

import hashlib
import hmac
import secrets
import threading
from dataclasses import dataclass
from typing import Any

from sessions import Sessions

Json = dict[str, Any]

SEAT_EUROS = 24
GOOD_CARD = "4242 4242 4242 4242"
SLOW_CARD = "4000 0000 0000 3220"
DECLINED_CARD = "4000 0000 0000 0002"


class Refusal(Exception):
    """A 4xx answer, which the app takes as `rejected`."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Account:
    user: str
    name: str
    salt: bytes
    password_hash: bytes


@dataclass
class Order:
    id: str
    user: str
    euros: int
    status: str = "open"


def say(line: str) -> None:
    """Prints one line, whatever a request may have put into it."""
    print(line.encode("unicode_escape").decode() + "\n", end="", flush=True)


def hash_password(password: str, salt: bytes) -> bytes:
    return hashlib.scrypt(password.encode(), salt=salt, n=2**14, r=8, p=5)


class BoxOffice:
    def __init__(self, sessions: Sessions, settle_seconds: float) -> None:
        self.sessions = sessions
        self.settle_seconds = settle_seconds
        self.accounts: dict[str, Account] = {}  # by email
        self.users: dict[str, str] = {}  # by token
        self.orders: dict[str, Order] = {}

    def register(self, user: str, name: str, email: str, password: str) -> None:
        salt = secrets.token_bytes(16)
        self.accounts[email.lower()] = Account(user, name, salt, hash_password(password, salt))

    def sign_in(self, email: str, password: str) -> Json:
        account = self.accounts.get(email.lower())
        # An unknown address costs the same time and gets the same answer, so nobody learns who has an account.
        attempt = hash_password(password, account.salt if account else bytes(16))
        if not account or not hmac.compare_digest(attempt, account.password_hash):
            raise Refusal(401, "Wrong email or password.")
        token = secrets.token_urlsafe()
        self.users[token] = account.user
        say(f"{account.user} signed in")
        return {"token": token, "user": account.user, "name": account.name}

    def user_of(self, token: str) -> str:
        if token not in self.users:
            raise Refusal(401, "You are not signed in.")
        return self.users[token]

    def place_order(self, user: str, seats: int) -> Json:
        if not 1 <= seats <= 6:
            raise Refusal(422, "An order has 1 to 6 seats.")
        order = Order(secrets.token_hex(6), user, seats * SEAT_EUROS)
        self.orders[order.id] = order
        say(f"{user} opened order {order.id} for {order.euros} euros")
        return {"id": order.id, "seats": seats, "euros": order.euros}

    def pay(self, user: str, order_id: str, card: str, session: str) -> Json:
        order = self.orders.get(order_id)
        if not order or order.user != user or order.status != "open":
            raise Refusal(404, "You have no such order to pay.")
        if card.replace(" ", "") == GOOD_CARD.replace(" ", ""):
            order.status = "paid"
        elif card.replace(" ", "") == SLOW_CARD.replace(" ", ""):
            order.status = "pending"
            bank = threading.Timer(self.settle_seconds, self.settle, (order, session))
            bank.daemon = True
            bank.start()
        else:
            raise Refusal(402, "Your card was declined.")
        say(f"order {order.id} is {order.status}")
        return {"status": order.status}

    def settle(self, order: Order, session: str) -> None:
        order.status = "paid"
        try:
            self.sessions.set_context(session, paidOrder=order.id)
            say(f"order {order.id} was settled, and its session moved on")
        except OSError as error:
            say(f"order {order.id} was settled, but its session could not be told: {error}")

    def flow_ended(self, ending: Json) -> None:
        who = ending.get("user", "a visitor")
        if (ending["flow"], ending["outcome"]) == ("checkout", "cancelled"):
            say(f"webhook: {who} abandoned the checkout ({ending['reason']})")
        else:
            say(f"webhook: {who} ended {ending['flow']} as {ending['outcome']}")
