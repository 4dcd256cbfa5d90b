export interface Listed {
  slug: string;
  name: string;
  thumbnail: string;
  width: number;
  height: number;
}

export interface Entry extends Listed {
  note: string;
}

export interface Collection {
  slug: string;
  name: string;
  url: string;
  patterns: Entry[];
  unavailable: { id: number; note: string }[];
}
